#include "kernels/runtime/launch_sizer.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/timer.h"

namespace kernelscope {
namespace {

/// The smallest Turing card has 384 fp32 units, at about 1.3 GHz.
constexpr double kSlowestInstructionsInMillisecond = 5e8;
/// The next parts may cost more than those that were timed, so a launch grows by no more than this.
constexpr double kFastestGrowth = 4;
/// With fewer threads than this on each multiprocessor, a launch does less work but takes hardly less time.
constexpr double kThreadsToFill = 256;
/// So it may run this many times longer than it should, if that fills more of the GPU.
constexpr double kOverrunToFill = 5;
/// Work changes its cost as it goes, as when stars gather or a camera turns, and a hot card slows down.
constexpr std::chrono::seconds kMeasurementLasts{1};

double wanted_milliseconds() {
  const char* typed = std::getenv("KERNELSCOPE_LAUNCH_MS");
  if (typed == nullptr || *typed == 0) return LaunchSizer::kUsualMilliseconds;
  char* end = nullptr;
  const double milliseconds = std::strtod(typed, &end);
  if (*end == 0 && milliseconds >= 0) return milliseconds;
  throw InputError(std::string("KERNELSCOPE_LAUNCH_MS must be a number of 0 or more, not '") + typed + "'");
}

}  // namespace

LaunchSizer::LaunchSizer() : LaunchSizer(wanted_milliseconds()) {}
LaunchSizer::LaunchSizer(double milliseconds) : milliseconds_(milliseconds), limits_{first_limit(), first_limit()} {}

double LaunchSizer::first_limit() const { return milliseconds_ * kSlowestInstructionsInMillisecond; }

std::int64_t LaunchSizer::fitting(int multiprocessors, Kernel kernel, const Parts& parts) const {
  const double in_time = limits_.at(static_cast<std::size_t>(kernel)) / parts.cost_each;
  const double to_fill = kThreadsToFill * multiprocessors / parts.threads_each;
  const double most = std::clamp(to_fill, in_time, kOverrunToFill * in_time);
  if (most >= static_cast<double>(parts.count)) return parts.count;
  const std::int64_t groups = std::max<std::int64_t>(static_cast<std::int64_t>(most) / parts.group, 1);
  return std::min(groups * parts.group, parts.count);
}

void LaunchSizer::learn(Kernel kernel, double cost, double milliseconds) {
  double& limit = limits_.at(static_cast<std::size_t>(kernel));
  limit = std::max(limit, kFastestGrowth * cost);
  if (milliseconds > 0) limit = std::min(limit, cost * milliseconds_ / milliseconds);
  measured_at_ = std::chrono::steady_clock::now();
}

std::int64_t LaunchSizer::launch_some(Device device, Kernel kernel, const Parts& parts,
                                      const std::function<void(std::int64_t)>& launch) {
  const std::int64_t count = device.is_gpu() ? fitting(device.info().multiprocessors, kernel, parts) : parts.count;
  const double cost = static_cast<double>(count) * parts.cost_each;
  const bool needs_new_measurement =
      device.is_gpu() && cost > first_limit() && std::chrono::steady_clock::now() - measured_at_ > kMeasurementLasts;
  if (count == parts.count && !needs_new_measurement) {
    launch(count);
    return count;
  }
  Timer timer(device);
  timer.start();
  launch(count);
  timer.stop();
  learn(kernel, cost, timer.milliseconds());
  return count;
}

void LaunchSizer::launch_all(Device device, Kernel kernel, const Parts& parts,
                             const std::function<void(std::int64_t, std::int64_t)>& launch) {
  for (Parts left = parts; left.count > 0;)
    left.count -=
        launch_some(device, kernel, left, [&](std::int64_t count) { launch(parts.count - left.count, count); });
}

}  // namespace kernelscope
