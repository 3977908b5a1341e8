// Tipsy snapshots: a header, then gas, dark and star particles as floats.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/nbody/body.h"

namespace kernelscope {

/// In either byte order, with or without the header's padding. Body::origin tells the kinds apart.
std::vector<nbody::Body> decode_tipsy(std::string_view bytes);

/// If the bodies came from the file `original`, they keep its byte order, kinds and other fields, and `time` is added
/// to its own. If that is empty they are big-endian dark particles.
std::string encode_tipsy(std::span<const nbody::Body> bodies, double time, double softening, std::string_view original);

}  // namespace kernelscope
