// What the simple and the tuned kernels share.
#pragma once

#include <cmath>

#include "kernels/lyapunov/lyapunov.h"

namespace kernelscope::lyapunov {

struct Rates {
  float a, b, c, d;

  [[nodiscard]] KS_HOST_DEVICE float of(int letter) const {
    if (letter < 2) return letter == 0 ? a : b;
    return letter == 2 ? c : d;
  }
};

/// One call's work.
struct Rows {
  Orbit orbit;
  RateGrid grid;
  int first;
  int count;
  float* exponents;
  Rates fractions;  // the fraction of the counted steps that use each letter

  [[nodiscard]] KS_HOST_DEVICE static float held(double rate) {
    return std::min(std::max(static_cast<float>(rate), 0.0F), static_cast<float>(kMaxRate));
  }
  [[nodiscard]] KS_HOST_DEVICE Rates rates(int x, int row) const {
    const Vec3d abc = grid.rates({x, (first + row) % grid.extent.y, (first + row) / grid.extent.y});
    return {held(abc.x), held(abc.y), held(abc.z), held(orbit.d)};
  }
  [[nodiscard]] KS_HOST_DEVICE float rate_a(int x) const { return held(grid.rates({x, 0, 0}).x); }
  /// Returns the letter at `cursor`, and moves that on.
  KS_HOST_DEVICE int take_letter(int& cursor) const {
    const int letter = orbit.sequence.letters[cursor];
    cursor = cursor + 1 == orbit.sequence.length ? 0 : cursor + 1;
    return letter;
  }
  [[nodiscard]] KS_HOST_DEVICE float& exponent(int x, int row) const {
    return exponents[(static_cast<std::size_t>(row) * grid.extent.x) + x];
  }

  /// One letter's contribution to the mean of ln r. An unused letter contributes 0, even if its rate is 0.
  [[nodiscard]] KS_HOST_DEVICE static float part(float fraction, float rate) {
    return fraction > 0 ? fraction * std::log(rate) : 0;
  }
  [[nodiscard]] KS_HOST_DEVICE float part_of_b_to_d(Rates rates) const {
    return part(fractions.b, rates.b) + part(fractions.c, rates.c) + part(fractions.d, rates.d);
  }
  /// `doublings` is the sum of log2 |1 - 2v|.
  [[nodiscard]] KS_HOST_DEVICE float finish(float doublings, float a, float other_parts) const {
    constexpr float kLn2 = 0.69314718F;
    return (doublings * (kLn2 / static_cast<float>(orbit.iterations))) + part(fractions.a, a) + other_parts;
  }
};

// A factor |1 - 2v| is either 0 or between 2^-24 and 1. So a product that starts at 2^126 can take ten factors without
// becoming subnormal.
inline constexpr int kFactorsInProduct = 10;
inline constexpr int kHeadroomBits = 126;
inline constexpr float kHeadroom = 0x1p126F;

inline constexpr int kVoxelsInThread = 16;  // of the tuned GPU kernel

void compute_rows_on_cpu(const Rows& rows);
void compute_rows_tuned(const Rows& rows);

}  // namespace kernelscope::lyapunov
