// Arrays with no header.
#pragma once

#include <string>
#include <string_view>

#include "app/io/data.h"
#include "app/io/element.h"

namespace kernelscope {

/// `bytes` hold whole elements.
std::vector<float> decode_raw(std::string_view bytes, Element element);
/// As one row of float32. Throws InputError if bytes are left over.
Array decode_raw_floats(std::string_view bytes);
std::string encode_raw(const Array& array);

}  // namespace kernelscope
