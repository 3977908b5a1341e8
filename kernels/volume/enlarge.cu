// Across first, on the few small rows; then down, in runs of bytes that a CPU blends at once.
#include "kernels/runtime/for_each.h"
#include "kernels/volume/field.h"
#include "kernels/volume/shading.h"

namespace kernelscope {
namespace {

constexpr int kWeightBits = 8;
constexpr int kRun = row_stride<Rgba8>(1);  // rows are padded to a whole number of these

/// A large pixel's place among the small ones.
struct Between {
  int first;
  std::uint16_t weight;  // of the next

  KS_HOST_DEVICE static Between at(int pixel, int small, int large) {
    const float place =
        ((static_cast<float>(pixel) + 0.5F) * static_cast<float>(small) / static_cast<float>(large)) - 0.5F;
    const int fixed = floor_of(place * (1 << kWeightBits));
    return {fixed >> kWeightBits, static_cast<std::uint16_t>(fixed & ((1 << kWeightBits) - 1))};
  }

  template <int kPixels>
  KS_HOST_DEVICE void blend(const Rgba8* __restrict__ from, const Rgba8* __restrict__ to,
                            Rgba8* __restrict__ blended) const {
    for (std::size_t byte = 0; byte < kPixels * sizeof(Rgba8); ++byte) {
      const auto sum = static_cast<std::uint16_t>(
          (reinterpret_cast<const std::uint8_t*>(from)[byte] * ((1 << kWeightBits) - weight)) +
          (reinterpret_cast<const std::uint8_t*>(to)[byte] * weight));
      reinterpret_cast<std::uint8_t*>(blended)[byte] = static_cast<std::uint8_t>(sum >> kWeightBits);
    }
  }
};

struct Widen {
  ImageView<const Rgba8> small;
  ImageView<Rgba8> wide;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, row_stride<Rgba8>(wide.width));
    const Between column = Between::at(x, small.width, wide.width);
    column.blend<1>(&small.clamped(column.first, y), &small.clamped(column.first + 1, y), &wide.at(x, y));
  }
};

struct Heighten {
  ImageView<const Rgba8> wide;
  ImageView<Rgba8> large;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [run, y] = position_of(index, divide_up(large.width, int{kRun}));
    const int x = run * kRun;
    const Between row = Between::at(y, wide.height, large.height);
    row.blend<kRun>(wide.clamped_row(row.first) + x, wide.clamped_row(row.first + 1) + x, &large.at(x, y));
  }
};

}  // namespace

void enlarge(Device device, ImageView<const Rgba8> small, ImageView<Rgba8> large, Buffer<Rgba8>& scratch) {
  const std::size_t wide_pixels = padded_area<Rgba8>({large.width, small.height});
  scratch.grow_to(device, wide_pixels);
  const ImageView<Rgba8> wide{scratch.data(), large.width, small.height};
  for_each(device, "widen", wide_pixels, Widen{small, wide});
  for_each(device, "heighten", padded_area<Rgba8>(large.size()) / kRun, Heighten{wide.read_only(), large});
}

}  // namespace kernelscope
