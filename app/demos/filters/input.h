// What a filter reads.
#pragma once

#include <type_traits>

#include "app/core/built_in_picture.h"
#include "kernels/filter/filter_job.h"
#include "kernels/picture/prepare.h"

namespace kernelscope {

inline constexpr double kUsualNoise = 0.08;

/// The same levels in 16-bit words.
inline std::vector<Rgba16> widened(std::span<const Rgba8> pixels) {
  std::vector<Rgba16> wide = vector_with_capacity<Rgba16>(pixels.size());
  for (const auto [r, g, b, a] : pixels) wide.push_back({r, g, b, a});
  return wide;
}

/// A copy of a device's image, for the references.
class HostCopy {
 public:
  HostCopy(const Image<Rgba8>& image, int white)
      : image_(Device::cpu(), image.size(), widened(image.download())), white_(white) {}
  HostCopy(const Image<Rgba16>& image, int white)
      : image_(Device::cpu(), image.size(), image.download()), white_(white) {}

  [[nodiscard]] ReferenceImage view() const { return {image_.read_only(), white_}; }

 private:
  Image<Rgba16> image_;
  int white_;
};

/// A picture on a device, with noise added and, for a grey filter, made grey. `Pixel` is what the filter reads.
template <typename Pixel>
class FilterInput {
 public:
  static constexpr bool kIsGrey = std::is_same_v<Pixel, Grey8>;
  static constexpr bool kIsGeneral = std::is_same_v<Pixel, Rgba16>;
  using Color = std::conditional_t<kIsGrey, Rgba8, Pixel>;

  FilterInput(Device device, const Picture& picture)
      : device_(device), is_grey_(picture.is_grey), white_(kIsGeneral && picture.is_deep ? kWhite16 : kWhite8) {
    if constexpr (kIsGeneral) {
      clean_ = picture.is_deep ? Image<Rgba16>(device, picture.size, picture.deep_pixels)
                               : Image<Rgba16>(device, picture.size, widened(picture.pixels));
    } else {
      clean_ = {device, picture.size, picture.pixels};
    }
    if constexpr (kIsGrey) grey_ = {device, picture.size};
    set_noise(0, 0);
  }

  void set_noise(double deviation, std::uint64_t seed) {
    deviation_ = deviation;
    if (deviation > 0) {
      if (noisy_.size() != clean_.size()) noisy_ = {device_, clean_.size()};
      add_noise(device_, clean_.read_only(), {deviation, seed, is_grey_, white_}, noisy_.view());
    }
    if constexpr (kIsGrey) make_grey(device_, color().read_only(), grey_.view());
  }

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] double noise() const { return deviation_; }
  [[nodiscard]] int white() const { return white_; }
  [[nodiscard]] const Image<Color>& color() const { return deviation_ > 0 ? noisy_ : clean_; }
  [[nodiscard]] HostCopy on_host() const { return {color(), white_}; }
  [[nodiscard]] ImageView<const Pixel> pixels() const {
    if constexpr (kIsGrey) {
      return grey_.read_only();
    } else {
      return color().read_only();
    }
  }

  /// A job that reads all of it.
  [[nodiscard]] FilterJob<Pixel> job(Kernel kernel, ImageView<Pixel> out) const {
    return {.device = device_, .kernel = kernel, .in = pixels(), .out = out, .white = white_};
  }

 private:
  Device device_;
  Image<Color> clean_;
  Image<Color> noisy_;
  Image<Grey8> grey_;
  bool is_grey_;
  int white_;
  double deviation_ = 0;
};

}  // namespace kernelscope
