#include "app/core/job_pacer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

constexpr double kFramesInSecond = 60;
constexpr double kMaxEffortInFrame = 2e9;
constexpr double kLongestWindowStepMs = 25;
constexpr double kMaxFrames = 1e6;

}  // namespace

int JobPacer::frames(Work size, double seconds) {
  const double wanted = std::max(seconds * kFramesInSecond, size.effort() / kMaxEffortInFrame);
  return static_cast<int>(std::clamp(std::ceil(wanted), 1.0, kMaxFrames));
}

bool JobPacer::spread(const Frame& frame, const std::function<bool()>& piece) {
  if (!piece()) return false;
  for (bool has_more = !frame.has_budget(); has_more;) has_more = piece();
  return true;
}

double JobPacer::fraction_due(const Frame& frame, const Job& job) {
  const double seconds = frame.time - std::exchange(last_time_, frame.time);
  if (frame.paused) return 0;
  if (!frame.has_budget()) return std::min(++frames_done_ / static_cast<double>(frames(job.size, job.seconds)), 1.0);
  fraction_due_ = job.seconds > 0 ? std::min(fraction_due_ + (seconds / job.seconds), 1.0) : 1;
  return fraction_due_;
}

void JobPacer::collect_time() {
  if (std::exchange(is_timing_, false)) milliseconds_ += timer_->milliseconds();
}

bool JobPacer::step(const Frame& frame, const Job& job) {
  collect_time();
  amount_in_step_ = 0;
  const double due = fraction_due(frame, job);
  if (job.fraction_done() >= due) return false;
  timer_->start();
  // The budget is based on the last frame, but a job's next stage may be far slower, so the clock is checked too.
  Timer clock(Device::cpu());
  clock.start();
  do {
    amount_in_step_ +=
        job.advance(std::min((due - job.fraction_done()) * job.size.amount, frame.budget - amount_in_step_));
    clock.stop();
    if (frame.has_budget() && clock.milliseconds() > kLongestWindowStepMs) break;
  } while (job.fraction_done() < due && amount_in_step_ < frame.budget);
  timer_->stop();
  is_timing_ = true;
  amount_ += amount_in_step_;
  return true;
}

double JobPacer::measure_rate() {
  collect_time();
  rate_ = milliseconds_ > 0 ? 1000 * amount_ / milliseconds_ : 0;
  return rate_;
}

}  // namespace kernelscope
