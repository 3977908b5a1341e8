// Pictures in files: content decides how one is read, and the extension how it is written.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/image/samples.h"

namespace kernelscope {

/// Within the limits of samples.h. Throws InputError.
Picture read_picture(const std::filesystem::path& path, Extent extent = Extent::kWhole);
Picture decode_picture(std::string_view bytes, Extent extent = Extent::kWhole);

/// What the format cannot hold is converted: alpha is laid over white, 16 bits are rounded to 8, and a profile's
/// colors become sRGB. Throws InputError for an extension that is not among picture_extensions().
void write_picture(const std::filesystem::path& path, const Picture& picture);
std::string encode_picture(const Picture& picture, std::string_view extension);

/// Those that can be written, ".png" first.
std::vector<std::string> picture_extensions();

}  // namespace kernelscope
