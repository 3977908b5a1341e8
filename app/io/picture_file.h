// Pictures in files: content decides how one is read, and the extension how it is written.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// PNG, JPEG, BMP, PGM or PPM, within the limits of samples.h. Throws InputError for anything else.
Picture read_picture(const std::filesystem::path& path);

/// As .png, .jpg, .bmp, .ppm or .pgm; only PNG and BMP keep alpha. Throws InputError for another extension.
void write_picture(const std::filesystem::path& path, const Picture& picture);

Picture decode_picture(std::string_view bytes);
std::string encode_picture(const Picture& picture, std::string_view extension);
bool is_picture_extension(std::string_view extension);

}  // namespace kernelscope
