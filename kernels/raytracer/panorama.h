// A sky from an equirectangular picture, which paths aim at where it is bright. Its middle lies towards -z.
#pragma once

#include <span>

#include "kernels/raytracer/sampler.h"
#include "kernels/raytracer/texture.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::raytracer {

/// One of `count` steps, picked by its height, and how far up it `choice` lies. `sums` rise from 0 to 1.
KS_HOST_DEVICE inline float pick_step(const float* sums, int count, float choice, int& step) {
  step = 0;
  for (int high = count - 1; step < high;) {
    const int middle = (step + high) / 2;
    if (sums[middle + 1] > choice) {
      high = middle;
    } else {
      step = middle + 1;
    }
  }
  return (choice - sums[step]) / (sums[step + 1] - sums[step]);
}

struct PanoramaView {
  const Vec3f* pixels = nullptr;  // null for none
  const float* row_sums = nullptr;
  const float* column_sums = nullptr;  // of each row
  Size size;

  [[nodiscard]] KS_HOST_DEVICE static Uv place_of(Vec3f direction) {
    return {0.5F + (std::atan2(direction.x, -direction.z) / (2 * kPi)),
            std::atan2(level_part(direction), direction.y) / kPi};
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f radiance(Uv place) const {
    return bilinear(place, size, Wrap::kRepeat, Wrap::kClamp, [this](std::size_t index) { return pixels[index]; });
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f aim(const Draw& draw) const {
    int row = 0;
    int column = 0;
    const float down = pick_step(row_sums, size.height, draw.u, row);
    const float across = pick_step(sums_of(row), size.width, draw.v, column);
    const float polar = kPi * (static_cast<float>(row) + down) / static_cast<float>(size.height);
    const Vec3f round =
        on_circle(std::sin(polar), (static_cast<float>(column) + across) / static_cast<float>(size.width), 0);
    return {round.y, std::cos(polar), -round.x};
  }

  /// The probability density, per solid angle, that aim() returns `direction`, which is at `place` in the picture.
  [[nodiscard]] KS_HOST_DEVICE float density(Vec3f direction, Uv place) const {
    const int row = wrapped(static_cast<int>(place.v * static_cast<float>(size.height)), size.height, Wrap::kClamp);
    const float* sums =
        sums_of(row) + wrapped(static_cast<int>(place.u * static_cast<float>(size.width)), size.width, Wrap::kClamp);
    const float chance = (row_sums[row + 1] - row_sums[row]) * (sums[1] - sums[0]);
    return chance * static_cast<float>(size.area()) / (2 * kPi * kPi * greater(level_part(direction), 1e-9F));
  }

 private:
  KS_HOST_DEVICE static float level_part(Vec3f direction) {
    return std::sqrt(square(direction.x) + square(direction.z));
  }
  [[nodiscard]] KS_HOST_DEVICE const float* sums_of(int row) const {
    return column_sums + Size{size.width + 1, row}.area();
  }
};

class Panorama {
 public:
  /// `pixels` are on the host, top row first.
  Panorama(Device device, Size size, std::span<const Vec3f> pixels);

  [[nodiscard]] PanoramaView view() const { return {pixels_.data(), row_sums_.data(), column_sums_.data(), size_}; }

 private:
  Size size_;
  Buffer<Vec3f> pixels_;
  Buffer<float> row_sums_;
  Buffer<float> column_sums_;
};

}  // namespace kernelscope::raytracer
