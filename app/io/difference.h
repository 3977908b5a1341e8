// How far a result is from a stored one.
#pragma once

#include <cstddef>
#include <optional>

#include "app/io/data.h"

namespace kernelscope {

struct Difference {
  std::size_t values = 0;
  std::size_t beyond_epsilon = 0;
  double largest = 0;
  double relative_l2 = 0;
  /// In decibels, for pictures only; infinite if they are equal.
  std::optional<double> psnr;
};

/// NaN on either side is beyond any epsilon, and makes `largest` and `relative_l2` NaN; equal infinities match.
/// Pictures compare in 8-bit levels over the channels that either has, with fractions if both have 16 bits.
/// Columns match by name, in any order or case.
/// Meshes compare by the corners of each triangle. Throws std::runtime_error if the kinds or shapes differ.
Difference measure_difference(const Data& actual, const Data& expected, double epsilon);

}  // namespace kernelscope
