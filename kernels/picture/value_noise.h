// Smooth random fields, for things that should look natural.
#pragma once

#include <cmath>
#include <cstdint>

namespace kernelscope {

/// From 0 to 1, and unrelated from one point to the next.
inline float lattice_value(int x, int y) {
  std::uint32_t bits = (static_cast<std::uint32_t>(x) * 0x9E3779B1U) ^ (static_cast<std::uint32_t>(y) * 0x85EBCA77U);
  bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
  bits = (bits ^ (bits >> 12U)) * 0x297A2D39U;
  return static_cast<float>(bits >> 8U) * 0x1p-24F;
}

/// From 0 to 1, with features about 1 apart.
inline float value_noise(float x, float y) {
  const auto blend = [](float from, float to, float fraction) {
    return from + ((to - from) * fraction * fraction * (3 - (2 * fraction)));
  };
  const int column = static_cast<int>(std::floor(x));
  const int row = static_cast<int>(std::floor(y));
  const auto along = [&](int j) {
    return blend(lattice_value(column, j), lattice_value(column + 1, j), x - static_cast<float>(column));
  };
  return blend(along(row), along(row + 1), y - static_cast<float>(row));
}

/// From 0 to 1. Each octave has features half the size and half the strength of the one before.
inline float fractal_noise(float x, float y, int octaves) {
  constexpr float kShift = 17.3F;  // keeps the octaves' lattices apart
  float sum = 0;
  float strength = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    strength /= 2;
    sum += strength * value_noise(x, y);
    x = (2 * x) + kShift;
    y = (2 * y) + kShift;
  }
  return sum / (1 - strength);
}

}  // namespace kernelscope
