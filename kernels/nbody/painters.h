// The kernels that show a state. Their Look is in the simulation's inner units.
#pragma once

#include "kernels/nbody/leapfrog.h"
#include "kernels/nbody/trail.h"
#include "kernels/volume/shading.h"

namespace kernelscope::nbody {

template <typename Real>
KS_HOST_DEVICE float shade_of(const Look& look, Vec4<Real> velocity) {
  const Vec3f relative = (velocity.xyz() / static_cast<Real>(look.middle_speed)).template as<float>();
  const float pace = dot(relative, relative);
  return look.coloring == Coloring::kSpeed ? 1 - (1 / (1 + (pace * pace))) : static_cast<float>(velocity.w);
}

KS_HOST_DEVICE inline Vec3f placed(const Look& look, Vec3f position) {
  return (position * static_cast<float>(look.scale)) + look.shift;
}

template <typename Real>
struct PaintBody {
  Moment<Real> now;
  Look look;
  Vec4f* points;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    points[i] = with_w(placed(look, now.bodies[i].xyz().template as<float>()), shade_of(look, now.velocities[i]));
  }
};

/// A thread for each piece of each trail, the newest first. That one ends at the body itself.
template <typename Real>
struct PaintTrail {
  Moment<Real> now;
  Look look;
  Trail trail;
  std::int64_t newest;
  LineSegment* lines;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [age, body] = position_of(index, kTrailLength);
    if (age > newest) {
      lines[index] = {};
      return;
    }
    // Near the colors of the points.
    const Vec3f tint = ramp(shade_of(look, now.velocities[body]), {1, 0.4F, 0.15F}, {1, 0.55F, 0.25F},
                            {0.8F, 0.6F, 0.55F}, {0.5F, 0.55F, 0.8F}, {0.22F, 0.48F, 1});
    Rgba8 light = pixel_of(tint * tint);
    const float freshness = 1 - (static_cast<float>(age) / kTrailLength);
    light.a = static_cast<std::uint8_t>(150 * freshness * freshness);
    const Vec3f later = age == 0 ? now.bodies[body].xyz().template as<float>() : trail.at(newest - age + 1, body);
    lines[index] = {{placed(look, trail.at(newest - age, body)), light}, {placed(look, later), light}};
  }
};

}  // namespace kernelscope::nbody
