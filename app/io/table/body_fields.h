// The seven numbers that every format has for a body.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <string_view>

#include "kernels/nbody/body.h"
#include "kernels/nbody/simulation.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

inline constexpr std::array<std::string_view, 7> kBodyFieldNames{"mass", "x", "y", "z", "vx", "vy", "vz"};
using BodyFields = std::array<double, kBodyFieldNames.size()>;

inline BodyFields fields_of(const nbody::Body& body) {
  const auto& [mass, at, velocity, origin] = body;
  return {mass, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z};
}

inline void check_body_count(std::size_t count) {
  if (count > nbody::kMaxBodies)
    throw PastLimit(fmt::format("has more than the limit of {} bodies", nbody::kMaxBodies));
}

/// Throws InputError for a negative mass or a number that is not finite. `index` counts from 0.
inline nbody::Body checked_body(const BodyFields& v, std::size_t index) {
  for (std::size_t i = 0; i < v.size(); ++i) {
    if (!std::isfinite(v.at(i)) || v[0] < 0)
      throw InputError(fmt::format("the {} of body {} is {}", kBodyFieldNames.at(i), index + 1, v.at(i)));
  }
  return {v[0], {v[1], v[2], v[3]}, {v[4], v[5], v[6]}};
}

}  // namespace kernelscope
