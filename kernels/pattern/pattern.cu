#include "kernels/pattern/pattern.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

struct PatternPixel {
  ImageView<Rgba8> image;
  unsigned frame;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    image.at(x, y) = {static_cast<std::uint8_t>(x + frame), static_cast<std::uint8_t>(y),
                      static_cast<std::uint8_t>(x ^ y), 255};
  }
};

}  // namespace

void fill_pattern(Device device, unsigned frame, ImageView<Rgba8> image) {
  for_each(device, "pattern", image.size().area(), PatternPixel{image, frame});
}

}  // namespace kernelscope
