#include "kernels/picture/prepare.h"

#include "kernels/runtime/for_each.h"
#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

// The sum of eight random bytes is nearly normal, and needs no function that devices round differently.
constexpr int kSumMean = 1020;
constexpr double kSumDeviation = 209.02;
constexpr int kGainBits = 16;

template <typename Pixel>
struct NoisyPixel {
  ImageView<const Pixel> in;
  ImageView<Pixel> out;
  Noise noise;
  std::int64_t gain;

  [[nodiscard]] KS_HOST_DEVICE int offset_from(std::uint64_t bits) const {
    int sum = -kSumMean;
    for (unsigned shift = 0; shift < 64; shift += 8) sum += static_cast<int>((bits >> shift) & 0xFFU);
    return static_cast<int>(((sum * gain) + (1 << (kGainBits - 1))) >> kGainBits);
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, in.width);
    Random random(noise.seed, index);
    const int first = offset_from(random.bits());
    const auto next = [&] { return noise.is_grey ? first : offset_from(random.bits()); };
    const auto level = [&](int value) {
      return static_cast<decltype(Pixel::r)>(std::min(std::max(value, 0), noise.white));
    };
    const Pixel pixel = in.at(x, y);
    out.at(x, y) = {level(pixel.r + first), level(pixel.g + next()), level(pixel.b + next()), pixel.a};
  }
};

struct GreyPixel {
  ImageView<const Rgba8> in;
  ImageView<Grey8> out;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, in.width);
    out.at(x, y) = grey_of(in.at(x, y));
  }
};

struct RoundedPixel {
  ImageView<const Rgba16> in;
  int white;
  ImageView<Rgba8> out;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, in.width);
    out.at(x, y) = rounded_to_8_bits(in.at(x, y), white);
  }
};

}  // namespace

template <typename Pixel>
void add_noise(Device device, ImageView<const Pixel> in, const Noise& noise, ImageView<Pixel> out) {
  const std::int64_t gain = std::lround(noise.deviation * noise.white / kSumDeviation * (1 << kGainBits));
  for_each(device, "add noise", in.size().area(), NoisyPixel<Pixel>{in, out, noise, gain});
}

template void add_noise(Device, ImageView<const Rgba8>, const Noise&, ImageView<Rgba8>);
template void add_noise(Device, ImageView<const Rgba16>, const Noise&, ImageView<Rgba16>);

void round_to_8_bits(Device device, ImageView<const Rgba16> in, int white, ImageView<Rgba8> out) {
  for_each(device, "round to 8 bits", in.size().area(), RoundedPixel{in, white, out});
}

void make_grey(Device device, ImageView<const Rgba8> in, ImageView<Grey8> out) {
  for_each(device, "make grey", in.size().area(), GreyPixel{in, out});
}

}  // namespace kernelscope
