#include "kernels/picture/prepare.h"

#include "kernels/runtime/for_each.h"
#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

// The sum of eight random bytes is nearly normal, and needs no function that devices round differently.
constexpr int kSumMean = 1020;
constexpr double kSumDeviation = 209.02;
constexpr int kGainBits = 16;

struct NoisyPixel {
  ImageView<const Rgba8> in;
  ImageView<Rgba8> out;
  Noise noise;
  int gain;

  [[nodiscard]] KS_HOST_DEVICE int offset_from(std::uint64_t bits) const {
    int sum = -kSumMean;
    for (unsigned shift = 0; shift < 64; shift += 8) sum += static_cast<int>((bits >> shift) & 0xFFU);
    return ((sum * gain) + (1 << (kGainBits - 1))) >> kGainBits;
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, in.width);
    Random random(noise.seed, index);
    const int first = offset_from(random.bits());
    const auto next = [&] { return noise.is_grey ? first : offset_from(random.bits()); };
    const auto level = [](int value) { return static_cast<std::uint8_t>(std::min(std::max(value, 0), 255)); };
    const Rgba8 pixel = in.at(x, y);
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

}  // namespace

void add_noise(Device device, ImageView<const Rgba8> in, const Noise& noise, ImageView<Rgba8> out) {
  const auto gain = static_cast<int>(std::lround(noise.deviation * 255 / kSumDeviation * (1 << kGainBits)));
  for_each(device, "add noise", in.size().area(), NoisyPixel{in, out, noise, gain});
}

void make_grey(Device device, ImageView<const Rgba8> in, ImageView<Grey8> out) {
  for_each(device, "make grey", in.size().area(), GreyPixel{in, out});
}

}  // namespace kernelscope
