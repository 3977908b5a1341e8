// The Gaussian blur for 16 bits and transparency. Like the simple kernel, a thread runs a recursive filter forwards and
// back along a whole line. Sixteen bits need a closer fit to the bell, so there are four damped waves in place of two,
// in double precision. It filters color times alpha, and divides by the filtered alpha at the end.
#include <array>
#include <complex>
#include <stdexcept>

#include "kernels/gaussian/gaussian.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

constexpr int kWaves = 4;
constexpr int kOrders = 3;

/// For t > 0, the unit Gaussian is close to the real part of the sum of amplitude × exp(rate × t). These come from a
/// least-squares fit to it and to its first two derivatives. On the worst input, the three are off by 0.07, 0.15 and
/// 0.7 of a 16-bit level.
struct Wave {
  std::complex<double> rate, amplitude;
};
constexpr std::array<Wave, kWaves> kFit{{{{-2.6194860083, 0.4902696030}, {3.0644212255, -7.8804000989}},
                                         {{-2.7279410188, 1.3339661271}, {-3.3894863432, 1.7853717930}},
                                         {{-2.5508302952, 2.1580744268}, {0.7265686686, 0.4338695313}},
                                         {{-2.3332956937, 3.3478386647}, {-0.0025612705, -0.0247008439}}}};

/// std::complex does not work in device code.
struct Complex {
  double real, imaginary;
};

Complex complex_of(std::complex<double> number) { return {number.real(), number.imag()}; }

struct Coefficients {
  explicit Coefficients(double sigma) {
    std::array<double, kOrders> one_side{};
    double middle = 0;
    for (int wave = 0; wave < kWaves; ++wave) {
      const std::complex<double> step = std::exp(kFit.at(wave).rate / sigma);
      pole.at(wave) = complex_of(step);
      at_rest.at(wave) = complex_of(step / (1.0 - step));
      middle += kFit.at(wave).amplitude.real();
      std::complex<double> weight = kFit.at(wave).amplitude;
      for (int order = 0; order < kOrders; ++order, weight *= -kFit.at(wave).rate) {
        amplitude.at(order).at(wave) = complex_of(weight);
        one_side.at(order) += (weight * step / (1.0 - step)).real();
      }
    }
    scale = 1 / (middle + (2 * one_side[0]));
    own = {middle, 0, -2 * one_side[2]};  // so that a constant has no derivative
  }

  std::array<Complex, kWaves> pole{};     // the factor by which a wave changes per pixel
  std::array<Complex, kWaves> at_rest{};  // the sum of all powers of that, from the first on
  std::array<std::array<Complex, kWaves>, kOrders> amplitude{};
  std::array<double, kOrders> own{};  // the weight of the pixel itself
  double scale = 0;                   // makes the blur's weights add up to 1
};

using Channels = std::array<double, 4>;

/// For each wave and channel, the sum of the samples passed so far, each times the pole to the power of its distance.
class History {
 public:
  /// After `border` has repeated for ever.
  KS_HOST_DEVICE History(const Coefficients& filter, const Channels& border) {
    for (int wave = 0; wave < kWaves; ++wave) {
      for (int channel = 0; channel < 4; ++channel) {
        real_[wave][channel] = filter.at_rest[wave].real * border[channel];
        imaginary_[wave][channel] = filter.at_rest[wave].imaginary * border[channel];
      }
    }
  }

  KS_HOST_DEVICE void pass(const Coefficients& filter, const Channels& sample) {
    constexpr double kFloor = 1e-20;  // in a clear area the sums would fade into denormal numbers, which slow a CPU
    for (int wave = 0; wave < kWaves; ++wave) {
      const Complex pole = filter.pole[wave];
      for (int channel = 0; channel < 4; ++channel) {
        const double real = real_[wave][channel] + (sample[channel] + kFloor);
        real_[wave][channel] = (pole.real * real) - (pole.imaginary * imaginary_[wave][channel]);
        imaginary_[wave][channel] = (pole.real * imaginary_[wave][channel]) + (pole.imaginary * real);
      }
    }
  }

  /// The samples passed so far, weighted by half of the bell, or of its derivative of that order.
  [[nodiscard]] KS_HOST_DEVICE Channels weighted(const Coefficients& filter, int order) const {
    Channels sums{};
    for (int wave = 0; wave < kWaves; ++wave) {
      const Complex weight = filter.amplitude[order][wave];
      for (int channel = 0; channel < 4; ++channel)
        sums[channel] += (weight.real * real_[wave][channel]) - (weight.imaginary * imaginary_[wave][channel]);
    }
    return sums;
  }

 private:
  std::array<Channels, kWaves> real_;
  std::array<Channels, kWaves> imaginary_;
};

KS_HOST_DEVICE Vec4f as_floats(const Channels& values) {
  return with_w(Vec3d{values[0], values[1], values[2]}.as<float>(), static_cast<float>(values[3]));
}
KS_HOST_DEVICE Channels as_doubles(Vec4f values) { return {values.x, values.y, values.z, values.w}; }

/// The blur and its derivatives at one pixel.
using Orders = std::array<Channels, kOrders>;

/// The first pass: from the input, down each column, into an image of floats.
struct WeightedColumns {
  ImageView<const Rgba16> in;
  ImageView<Vec4f> out;

  [[nodiscard]] KS_HOST_DEVICE Channels read(int x, int y) const {
    const Rgba16 pixel = in.at(x, y);
    const double alpha = pixel.a;
    return {pixel.r * alpha, pixel.g * alpha, pixel.b * alpha, alpha};
  }
  KS_HOST_DEVICE void write(int x, int y, const Orders& sums) const { out.at(x, y) = as_floats(sums[0]); }
};

/// The second: along each row of that, into the output.
struct Rows {
  ImageView<const Vec4f> in;
  ImageView<Rgba16> out;
  int order;
  int white;

  [[nodiscard]] KS_HOST_DEVICE Channels read(int y, int x) const { return as_doubles(in.at(x, y)); }

  KS_HOST_DEVICE void write(int y, int x, const Orders& sums) const {
    const auto rounded = [this](double level) {
      return static_cast<std::uint16_t>(std::min(std::max(level + 0.5, 0.0), 1.0 * white));
    };
    const std::uint16_t alpha = rounded(sums[0][3]);
    const double per_alpha = alpha > 0 ? 1 / sums[0][3] : 0;
    // A color is a quotient, so its derivatives follow the quotient rule.
    const auto level = [&](int channel) {
      const double blurred = sums[0][channel] * per_alpha;
      if (order == 0 || alpha == 0) return rounded(blurred);
      const int grey = 128 * (white / kWhite8);
      const double slope = (sums[1][channel] - (blurred * sums[1][3])) * per_alpha;
      if (order == 1) return rounded(grey + slope);
      return rounded(grey + ((sums[2][channel] - (2 * slope * sums[1][3]) - (blurred * sums[2][3])) * per_alpha));
    };
    out.at(x, y) = {level(0), level(1), level(2), alpha};
  }
};

template <typename Lines>
struct FilterWeightedLine {
  Lines lines;
  Coefficients filter;
  int first_line;
  int length;
  int orders;
  Vec4f* behind;  // the results of the forward pass, for each line of this launch

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int line = first_line + static_cast<int>(index);
    Vec4f* sums = behind + (index * length * orders);
    History forwards(filter, lines.read(line, 0));
    for (int i = 0; i < length; ++i) {
      for (int order = 0; order < orders; ++order) *sums++ = as_floats(forwards.weighted(filter, order));
      forwards.pass(filter, lines.read(line, i));
    }
    History back(filter, lines.read(line, length - 1));
    for (int i = length - 1; i >= 0; --i) {
      const Channels sample = lines.read(line, i);
      Orders whole{};
      sums -= orders;
      for (int order = 0; order < orders; ++order) {
        const Channels before = as_doubles(sums[order]);
        const Channels after = back.weighted(filter, order);
        const double mirror = order == 1 ? -1 : 1;  // the first derivative's two halves have opposite signs
        for (int c = 0; c < 4; ++c)
          whole[order][c] = filter.scale * ((mirror * before[c]) + (filter.own[order] * sample[c]) + after[c]);
      }
      lines.write(line, i, whole);
      back.pass(filter, sample);
    }
  }
};

}  // namespace

void gaussian_blur(const FilterJob<Rgba16>& job, const Gaussian& gaussian, Buffer<Vec4f>& scratch) {
  if (job.rows() != job.in.height) throw std::invalid_argument("gaussian_blur takes a whole image, not a band");
  const Size size = job.in.size();
  const int lines_at_once = job.device.is_gpu() ? 4096 : 64 * cpu_threads();
  const auto sums_for = [&](int lines, int length) { return Size{std::min(lines, lines_at_once), length}.area(); };
  const std::size_t sums =
      std::max(sums_for(size.width, size.height), (gaussian.order + 1) * sums_for(size.height, size.width));
  scratch.grow_to(job.device, sums + padded_area<Vec4f>(size));
  const ImageView<Vec4f> between{scratch.data() + sums, size.width, size.height};
  const Coefficients filter(gaussian.sigma);
  const auto run = [&]<typename Lines>(const char* name, const Lines& lines, int count, int length, int orders) {
    for (int first = 0; first < count; first += lines_at_once) {
      for_each(job.device, name, std::min(count - first, lines_at_once),
               FilterWeightedLine<Lines>{lines, filter, first, length, orders, scratch.data()});
    }
  };
  run("gaussian columns", WeightedColumns{job.in, between}, size.width, size.height, 1);
  run("gaussian rows", Rows{between.read_only(), job.out, gaussian.order, job.white}, size.height, size.width,
      gaussian.order + 1);
}

}  // namespace kernelscope
