// What a filter reads.
#pragma once

#include <type_traits>

#include "app/core/built_in_picture.h"
#include "kernels/picture/prepare.h"

namespace kernelscope {

inline constexpr double kUsualNoise = 0.08;

/// A picture on a device, with noise added and, for a grey filter, made grey.
template <typename Pixel>
class FilterInput {
 public:
  FilterInput(Device device, const Picture& picture)
      : device_(device), clean_(device, picture.size, picture.pixels), is_grey_(picture.is_grey) {
    if constexpr (kIsGrey) grey_ = {device, picture.size};
    set_noise(0, 0);
  }

  void set_noise(double deviation, std::uint64_t seed) {
    deviation_ = deviation;
    if (deviation > 0) {
      if (noisy_.size() != clean_.size()) noisy_ = {device_, clean_.size()};
      add_noise(device_, clean_.read_only(), {deviation, seed, is_grey_}, noisy_.view());
    }
    if constexpr (kIsGrey) make_grey(device_, colour().read_only(), grey_.view());
  }

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] double noise() const { return deviation_; }
  [[nodiscard]] const Image<Rgba8>& colour() const { return deviation_ > 0 ? noisy_ : clean_; }
  [[nodiscard]] ImageView<const Pixel> pixels() const {
    if constexpr (kIsGrey) {
      return grey_.read_only();
    } else {
      return colour().read_only();
    }
  }

 private:
  static constexpr bool kIsGrey = std::is_same_v<Pixel, Grey8>;

  Device device_;
  Image<Rgba8> clean_;
  Image<Rgba8> noisy_;
  Image<Grey8> grey_;
  bool is_grey_;
  double deviation_ = 0;
};

}  // namespace kernelscope
