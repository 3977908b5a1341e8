// Keeps launches short on a GPU of any speed. A desktop's driver has a watchdog that kills a launch after a few
// seconds, and cards differ in speed by a factor of 60, or of 1,000 in fp64, so no fixed size suits them all.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "kernels/runtime/device.h"

namespace kernelscope {

/// How many fp32 instructions take as long as one in `Real` on a GeForce card.
template <typename Real>
inline constexpr double kInstructionCost = std::is_same_v<Real, double> ? 32 : 1;

/// Work that can be divided among launches, in equal parts. The result must not depend on the division.
struct Parts {
  std::int64_t count = 0;
  /// In fp32 instructions over all of a part's threads. A rough guess will do, since a measurement corrects it.
  double cost_each = 1;
  double threads_each = 1;
  /// Each launch but the last takes a multiple of this many parts.
  std::int64_t group = 1;
};

/// The first launch is small enough for the slowest card. It is timed, and the later ones are sized from that time.
class LaunchSizer {
 public:
  static constexpr double kUsualMilliseconds = 100;

  /// Aims at the time in the environment variable KERNELSCOPE_LAUNCH_MS, or else at the usual one.
  LaunchSizer();
  explicit LaunchSizer(double milliseconds);

  /// Calls `launch(count)` once, for as many of the parts as fit, and returns that count. On the CPU they all fit.
  /// It waits for the GPU if some parts are left over, and otherwise at most once a second and never for small work.
  std::int64_t launch_some(Device device, Kernel kernel, const Parts& parts,
                           const std::function<void(std::int64_t count)>& launch);
  /// Calls `launch(first, count)` until all the parts are done.
  void launch_all(Device device, Kernel kernel, const Parts& parts,
                  const std::function<void(std::int64_t first, std::int64_t count)>& launch);

  /// How many of the parts the next launch may take, on a GPU with that many multiprocessors.
  [[nodiscard]] std::int64_t fitting(int multiprocessors, Kernel kernel, const Parts& parts) const;
  /// Takes note that a launch of that cost took that long.
  void learn(Kernel kernel, double cost, double milliseconds);

 private:
  [[nodiscard]] double first_limit() const;

  double milliseconds_;
  std::array<double, 2> limits_;  // for each Kernel, the cost of a launch that takes that long
  std::chrono::steady_clock::time_point measured_at_;
};

}  // namespace kernelscope
