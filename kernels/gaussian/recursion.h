// The recursive (IIR) filter that the Gaussian kernels have in common. Each half of the Gaussian curve is close to a
// sum of two damped oscillations, and a damped oscillation is how a mass on a spring moves after a kick. So the
// filter's state is two springs, and each sample in turn gives them a kick. They then hold the weighted sum of all
// earlier samples. A second pair, run in the opposite direction, holds the weighted sum of the later samples.
#pragma once

#include <array>

#include "kernels/gaussian/gaussian.h"

namespace kernelscope {

inline constexpr int kSprings = 2;
inline constexpr int kChannels = 4;

/// The state is a position and a speed rather than the usual last two positions, because for a large sigma those two
/// differ too little for a float to resolve.
template <typename T>
struct alignas(16) SpringState {
  std::array<T, kSprings> position{};
  std::array<T, kSprings> speed{};
};

using Springs = SpringState<float>;

template <typename T>
KS_HOST_DEVICE T weighted(T sum, const SpringState<T>& weights, const SpringState<T>& state) {
  for (int i = 0; i < kSprings; ++i)
    sum = (weights.position[i] * state.position[i]) + ((weights.speed[i] * state.speed[i]) + sum);
  return sum;
}

/// A filter along one axis.
struct Recursion {
  Recursion(double sigma, int order, bool stays_opaque);

  template <typename T>
  KS_HOST_DEVICE void kick(SpringState<T>& state, T sample) const {
    for (int i = 0; i < kSprings; ++i) {
      state.speed[i] = (damping[i] * state.speed[i]) + (sample - (stiffness[i] * state.position[i]));
      state.position[i] += state.speed[i];
    }
  }

  /// The steady state after `sample` has repeated forever. That is the starting state, since border pixels repeat.
  [[nodiscard]] KS_HOST_DEVICE Springs at_rest(float sample) const {
    return {.position = {sample / stiffness[0], sample / stiffness[1]}};
  }

  [[nodiscard]] KS_HOST_DEVICE float offset_of(int channel) const { return channel == 3 ? alpha_offset : offset; }

  std::array<float, kSprings> damping{};
  std::array<float, kSprings> stiffness{};
  // An output is `offset`, plus `own` times the sample, plus the forward springs weighted by `behind` and the backward
  // springs weighted by `ahead`.
  Springs behind;
  Springs ahead;
  float own = 0;
  float offset = 0;
  float alpha_offset = 0;
};

KS_HOST_DEVICE inline std::uint8_t rounded_level(float level) {
  const float raised = level + 0.5F;  // so that the cast rounds; lround() would not vectorise
  return static_cast<std::uint8_t>(std::min(std::max(static_cast<int>(raised), 0), 255));
}

// Each filters down the columns into the output, and then along its rows.
void gaussian_on_cpu(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across);
void gaussian_tuned(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across,
                    Buffer<float>& scratch);
/// Needs no recursion. Returns false, and does nothing, if `sigma` is too large or the GPU has no tensor cores.
bool gaussian_banded(const FilterJob<Rgba8>& job, double sigma);

}  // namespace kernelscope
