// The arithmetic that the Gaussian kernels share. Each half of the bell is close to a sum of two damped waves, and a
// damped wave is what a mass on a spring does after a kick. So two springs, kicked by each sample in turn, hold the
// weighted sum of all earlier samples; a second pair, run the other way, holds that of the later ones.
#pragma once

#include <array>

#include "kernels/gaussian/gaussian.h"

namespace kernelscope {

inline constexpr int kSprings = 2;
inline constexpr int kChannels = 4;

/// Position and speed, rather than the last two positions: those differ too little for a float when sigma is large.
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

  /// After `sample` has repeated for ever, as a border pixel does.
  [[nodiscard]] KS_HOST_DEVICE Springs at_rest(float sample) const {
    return {.position = {sample / stiffness[0], sample / stiffness[1]}};
  }

  [[nodiscard]] KS_HOST_DEVICE float offset_of(int channel) const { return channel == 3 ? alpha_offset : offset; }

  std::array<float, kSprings> damping{};
  std::array<float, kSprings> stiffness{};
  // A result is the offset, plus `own` times the sample, plus the springs on each side by these weights.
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

}  // namespace kernelscope
