// Perlin's gradient noise, with a hash in place of his table.
#pragma once

#include <cstdint>

#include "kernels/volume/field.h"

namespace kernelscope::isosurface {

/// From about -1 to 1, and 0 at whole numbers. It repeats after `period`, a power of two.
KS_HOST_DEVICE inline float perlin(Vec3f place, int period, std::uint32_t seed) {
  const Vec3i cell = floor_of(place);
  const Vec3f fraction = place - cell.as<float>();
  const auto fade = [](float t) { return t * t * t * ((t * ((t * 6) - 15)) + 10); };
  return trilinear({fade(fraction.x), fade(fraction.y), fade(fraction.z)}, [&](int corner) {
    const Vec3i point = cell + corner_offset(corner);
    const auto wrapped = [&](int whole) { return static_cast<std::uint32_t>(whole & (period - 1)); };
    std::uint32_t bits =
        seed ^ (wrapped(point.x) * 0x9E3779B1U) ^ (wrapped(point.y) * 0x85EBCA77U) ^ (wrapped(point.z) * 0xC2B2AE3DU);
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 12U)) * 0x297A2D39U;
    const auto slope = [&](unsigned byte) { return static_cast<float>(static_cast<std::int8_t>(bits >> (8 * byte))); };
    return dot(Vec3f{slope(1), slope(2), slope(3)}, fraction - corner_offset(corner).as<float>()) / 96;
  });
}

}  // namespace kernelscope::isosurface
