#include "app/core/job_schedule.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kernelscope {
namespace {

constexpr double kFramesInSecond = 60;
constexpr double kMaxNanosecondsInFrame = 2e9;
constexpr double kMaxFrames = 1e6;

}  // namespace

int JobSchedule::frames(JobSize size, double seconds) {
  const double wanted =
      std::max(seconds * kFramesInSecond, size.amount * size.nanoseconds_each / kMaxNanosecondsInFrame);
  return static_cast<int>(std::clamp(std::ceil(wanted), 1.0, kMaxFrames));
}

double JobSchedule::fraction_due(const Frame& frame, const Job& job) {
  const double seconds = frame.time - std::exchange(last_time_, frame.time);
  if (frame.paused) return 0;
  if (!frame.is_interactive())
    return std::min(++frames_done_ / static_cast<double>(frames(job.size, job.seconds)), 1.0);
  fraction_due_ = job.seconds > 0 ? std::min(fraction_due_ + (seconds / job.seconds), 1.0) : 1;
  return fraction_due_;
}

void JobSchedule::collect_time() {
  if (std::exchange(is_timing_, false)) milliseconds_ += timer_->milliseconds();
}

bool JobSchedule::step(const Frame& frame, const Job& job) {
  collect_time();
  amount_in_step_ = 0;
  const double due = fraction_due(frame, job);
  if (job.fraction_done() >= due) return false;
  timer_->start();
  amount_in_step_ = frame.run_in_pieces([&](double limit) {
    const double amount = job.advance(std::min((due - job.fraction_done()) * job.size.amount, limit), limit);
    return WorkPiece{amount, job.fraction_done() >= due};
  });
  timer_->stop();
  is_timing_ = true;
  amount_ += amount_in_step_;
  return true;
}

double JobSchedule::measure_rate() {
  collect_time();
  rate_ = milliseconds_ > 0 ? 1000 * amount_ / milliseconds_ : 0;
  return rate_;
}

}  // namespace kernelscope
