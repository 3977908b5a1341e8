#include "app/io/stb.h"

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "app/io/samples.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

Picture decode_with_stb(std::string_view bytes, std::string_view format) {
  if (bytes.size() > std::numeric_limits<int>::max()) {
    throw InputError(fmt::format("is larger than the limit of 2 GiB for a {} file", format));
  }
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int length = static_cast<int>(bytes.size());
  Size size;
  int channels = 0;
  // A header that stb cannot read fails again below, with a better reason.
  if (stbi_info_from_memory(data, length, &size.width, &size.height, &channels) != 0) {
    checked_size(size.width, size.height);
  }
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> samples(
      stbi_load_from_memory(data, length, &size.width, &size.height, &channels, 0), &stbi_image_free);
  if (!samples) {
    const char* const reason = stbi_failure_reason();
    throw InputError(fmt::format("the {} is truncated, damaged or of an unsupported kind ({})", format,
                                 reason != nullptr ? reason : "no reason given"));
  }
  return picture_from_samples(size, channels, {samples.get(), size.area() * channels});
}

DeepPicture decode_deep_with_stb(std::string_view bytes) {
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> samples(
      stbi_load_16_from_memory(data, length, &size.width, &size.height, &channels, 1), &stbi_image_free);
  if (!samples) throw InputError("the PNG is truncated or damaged");
  if (channels > 2 || stbi_is_16_bit_from_memory(data, length) == 0) throw InputError("is not a 16-bit grey PNG");
  return {size, {samples.get(), samples.get() + size.area()}};
}

void append_to_string(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

}  // namespace kernelscope
