#include "app/io/jpeg.h"

#include <stb_image_write.h>

#include <stdexcept>

#include "app/io/exif.h"
#include "app/io/samples.h"
#include "app/io/stb.h"

namespace kernelscope {

Picture decode_jpeg(std::string_view bytes) {
  Picture picture = upright(decode_with_stb(bytes, "JPEG"), bytes);
  // stb writes even a grey picture with three components.
  picture.is_grey = looks_grey(picture);
  return picture;
}

std::string encode_jpeg(const Picture& picture) {
  constexpr int kQuality = 95;  // Above 90, stb keeps colour at full resolution.
  const int channels = channel_count(picture.is_grey, false);
  std::string bytes;
  if (stbi_write_jpg_to_func(append_to_string, &bytes, picture.size.width, picture.size.height, channels,
                             samples_of(picture, channels).data(), kQuality) == 0) {
    throw std::runtime_error("stb could not encode the JPEG");
  }
  return bytes;
}

}  // namespace kernelscope
