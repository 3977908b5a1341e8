#include "app/core/pacer.h"

#include <algorithm>
#include <utility>

#include "kernels/runtime/timer.h"

namespace kernelscope {
namespace {

/// At an unknown speed, the first piece is this fraction of what used to fit. A smaller one would split work that a GPU
/// does in microseconds, and the panel would show the launches' overhead as the kernel's time.
constexpr double kFirstPieceFraction = 1.0 / 256;
/// A small piece says little about a large one, so each may be only this many times the work before it.
constexpr double kMaxGrowth = 16;
constexpr double kLateMs = 1.5 * Pacer::kStepMs;
constexpr int kMaxStepsSkipped = 120;
constexpr double kMinMeasuredMs = 1e-4;

}  // namespace

double Pacer::run(Device device, const AdvanceWork& advance, WorkPriority priority) {
  last_amount_ = 0;
  if (priority == WorkPriority::kOptional && was_late_ && ++steps_skipped_ < kMaxStepsSkipped) return 0;
  steps_skipped_ = 0;

  Timer clock(Device::cpu());
  clock.start();
  const auto elapsed_ms = [&] {
    clock.stop();
    return std::max(clock.milliseconds(), kMinMeasuredMs);
  };
  const bool measures = !is_speed_known_ && amount_in_step_ > 0;
  double allowed = measures ? kFirstPieceFraction * amount_in_step_ : amount_in_step_;
  double done = 0;
  while (true) {
    const WorkPiece piece = advance(allowed - done);
    done += piece.amount;
    // A job's next stage may be far slower than its last, so the clock is checked as well as the amount.
    if (piece.is_last || elapsed_ms() > kStepMs) break;
    if (done < allowed) continue;
    if (!measures) break;
    device.wait();
    const double growth = std::min(kStepMs / elapsed_ms(), kMaxGrowth);
    if (growth < 2) break;  // too little time is left to be worth another launch
    allowed = growth * done;
  }
  if (done > 0) is_speed_known_ = true;
  return last_amount_ = done;
}

void Pacer::record_step(double milliseconds) {
  const double amount = std::exchange(last_amount_, 0);
  if (amount == 0) return;
  amount_in_step_ = amount * kStepMs / std::max(milliseconds, kMinMeasuredMs);
  was_late_ = milliseconds > kLateMs;
}

}  // namespace kernelscope
