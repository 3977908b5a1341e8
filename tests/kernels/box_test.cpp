#include <gtest/gtest.h>

#include "kernels/box/box_math.h"

namespace kernelscope {
namespace {

TEST(BoxMean, OneMultiplicationDividesExactlyAtEveryLargeRadius) {
  for (int radius = 8; radius <= kMaxBoxRadius; ++radius) {
    const LargeDivisor divisor(radius);
    const std::uint64_t area = (4ULL * radius * (radius + 1)) + 1;
    const auto quotient = [&](std::uint64_t sum) { return (sum * divisor.reciprocal) >> (32 + (8 * divisor.byte)); };
    // The quotient never falls as the sum rises, so it is enough to try both sides of each step.
    for (std::uint64_t level = 1; level <= 255; ++level) {
      ASSERT_EQ(quotient(level * area), level) << radius;
      ASSERT_EQ(quotient((level * area) - 1), level - 1) << radius;
    }
    ASSERT_EQ(quotient((255 * area) + (area / 2)), 255) << radius;
  }
}

}  // namespace
}  // namespace kernelscope
