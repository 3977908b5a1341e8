#pragma once

#include <cmath>

#include "kernels/raytracer/geometry.h"
#include "kernels/raytracer/sampler.h"
#include "kernels/runtime/image.h"

namespace kernelscope::raytracer {

/// A thin-lens camera.
struct Lens {
  Vec3f eye;
  Vec3f right, up, forward;  // unit vectors
  float half_height = 1;     // of the view, one unit ahead
  float aperture = 0;        // the lens's diameter
  float focus = 1;           // how far ahead the sharp plane lies

  /// The ray through a point of the picture, in pixels from its top left. `draw` picks the point on the lens.
  [[nodiscard]] KS_HOST_DEVICE Ray ray(Size size, float x, float y, const Draw& draw = {}) const {
    const auto width = static_cast<float>(size.width);
    const auto height = static_cast<float>(size.height);
    const Vec3f sideways = ((right * ((2 * x) - width)) + (up * (height - (2 * y)))) * (half_height / height);
    const Vec3f on_lens = on_circle(aperture / 2 * std::sqrt(draw.u), draw.v, 0);
    const Vec3f shift = (right * on_lens.x) + (up * on_lens.y);
    return {eye + shift, normalize(((forward + sideways) * focus) - shift)};
  }
};

}  // namespace kernelscope::raytracer
