#include "app/paint/chart.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::chart {
namespace {

struct StampPixel {
  const Rgba8* ink;
  Rgba8* image;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Rgba8 over = ink[index];
    if (over.a == 0) return;
    const Rgba8 under = image[index];
    const auto blend = [&](int top, int bottom) {
      return static_cast<std::uint8_t>(bottom + ((top - bottom) * over.a / 255));
    };
    image[index] = {blend(over.r, under.r), blend(over.g, under.g), blend(over.b, under.b), under.a};
  }
};

}  // namespace

void stamp(Device device, ImageView<const Rgba8> ink, ImageView<Rgba8> image) {
  for_each(device, "stamp", padded_area<Rgba8>(image.size()), StampPixel{ink.pixels, image.pixels});
}

}  // namespace kernelscope::chart
