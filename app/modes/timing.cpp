#include "app/modes/timing.h"

#include <algorithm>
#include <vector>

#include "kernels/runtime/timer.h"

namespace kernelscope {
namespace {

constexpr double kWarmUpMs = 60;  // a GPU needs about this long to raise its clock
constexpr double kMeasuringMs = 250;
constexpr int kMinRuns = 7;
constexpr int kMaxRuns = 201;

}  // namespace

Timing time_runs(Device clock, const std::function<void()>& run, const std::function<void()>& rewind) {
  Timer wall(Device::cpu());
  int warm_runs = 0;
  wall.start();
  do {
    rewind();
    run();
    clock.wait();
    wall.stop();
    ++warm_runs;
  } while (wall.milliseconds() < kWarmUpMs);
  const int runs = std::clamp(static_cast<int>(kMeasuringMs * warm_runs / wall.milliseconds()), kMinRuns, kMaxRuns) | 1;

  std::vector<Timer> timers;
  timers.reserve(runs);
  for (int i = 0; i < runs; ++i) timers.emplace_back(clock);
  // Nothing waits between runs, so the GPU does not sit idle inside a measurement while the host launches.
  for (Timer& timer : timers) {
    rewind();
    timer.start();
    run();
    timer.stop();
  }
  std::vector<double> times(runs);
  std::ranges::transform(timers, times.begin(), &Timer::milliseconds);
  std::ranges::sort(times);
  return {times[runs / 2], times[runs / 4], times[3 * runs / 4], runs};
}

}  // namespace kernelscope
