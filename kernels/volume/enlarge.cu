#include "kernels/runtime/for_each.h"
#include "kernels/volume/field.h"
#include "kernels/volume/shading.h"

namespace kernelscope {
namespace {

constexpr int kWhole = 256;  // of a blend's weight

/// Two channels at a time, each with room for its product.
KS_HOST_DEVICE std::uint32_t blend(std::uint32_t from, std::uint32_t to, std::uint32_t weight) {
  constexpr std::uint32_t kEven = 0x00FF00FF;
  const auto pair = [&](unsigned shift) {
    return (((((from >> shift) & kEven) * (kWhole - weight)) + (((to >> shift) & kEven) * weight)) / kWhole) & kEven;
  };
  return pair(0) | (pair(8) << 8U);
}

struct EnlargePixel {
  ImageView<const std::uint32_t> small;
  ImageView<std::uint32_t> large;
  float across, along;  // small pixels for each large one

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, large.width);
    const auto source = [](int pixel, float scale) {
      return floor_of((((static_cast<float>(pixel) + 0.5F) * scale) - 0.5F) * kWhole);
    };
    const int column = source(x, across);
    const int row = source(y, along);
    const auto in_row = [&](int below) {
      const int left = column >> 8;
      return blend(small.clamped(left, (row >> 8) + below), small.clamped(left + 1, (row >> 8) + below),
                   column & (kWhole - 1));
    };
    large.at(x, y) = blend(in_row(0), in_row(1), row & (kWhole - 1));
  }
};

}  // namespace

void enlarge(Device device, ImageView<const Rgba8> small, ImageView<Rgba8> large) {
  for_each(device, "enlarge", large.size().area(),
           EnlargePixel{{reinterpret_cast<const std::uint32_t*>(small.pixels), small.width, small.height},
                        {reinterpret_cast<std::uint32_t*>(large.pixels), large.width, large.height},
                        static_cast<float>(small.width) / static_cast<float>(large.width),
                        static_cast<float>(small.height) / static_cast<float>(large.height)});
}

}  // namespace kernelscope
