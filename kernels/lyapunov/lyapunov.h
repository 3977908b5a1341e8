// The Lyapunov exponent of the logistic map v <- r v (1 - v), whose rate r follows a sequence of the letters A to D.
// It is negative where the orbit settles, and positive where it is chaotic.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/runtime/device.h"
#include "kernels/runtime/launch_sizer.h"
#include "kernels/volume/field.h"

namespace kernelscope::lyapunov {

inline constexpr int kLetters = 4;
inline constexpr int kMaxSequenceLength = 256;
/// Above it, v leaves [0, 1] and runs away.
inline constexpr double kMaxRate = 4;

struct Sequence {
  std::array<std::uint8_t, kMaxSequenceLength> letters{};  // 0 for A
  int length = 0;

  bool operator==(const Sequence&) const = default;
};

/// Letters in either case; a digit adds that many more of the letter before it. Throws InputError, which names the
/// character at fault.
Sequence parse_sequence(std::string_view text);

/// From v = 0.5: `settle` steps, then `iterations` that count.
struct Orbit {
  Sequence sequence;
  int settle = 0;
  int iterations = 1;
  double d = 0;

  [[nodiscard]] double steps() const { return settle + iterations; }
  bool operator==(const Orbit&) const = default;
};

/// Point (i, j, k) has the rates (A, B, C) = first + (i, j, k) * step.
struct RateGrid {
  Vec3i extent;
  Vec3d first;
  Vec3d step;

  [[nodiscard]] KS_HOST_DEVICE Vec3d rates(Vec3i point) const { return first + (point.as<double>() * step); }
  [[nodiscard]] int rows() const { return extent.y * extent.z; }
  bool operator==(const RateGrid&) const = default;
};

/// Fills `exponents`, which are on `device`, with whole rows from `first_row` on. Rates are held to [0, 4].
/// A caller that comes again keeps the `sizer`, so that the GPU's speed need not be measured anew.
void compute_rows(Device device, Kernel kernel, const Orbit& orbit, const RateGrid& grid, int first_row,
                  std::span<float> exponents, LaunchSizer& sizer);

double reference_exponent(const Orbit& orbit, Vec3d rates);

}  // namespace kernelscope::lyapunov
