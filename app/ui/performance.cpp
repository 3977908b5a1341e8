#include "app/ui/performance.h"

#include <utility>

namespace kernelscope {
namespace {

constexpr double kAveragingMs = 400;

}  // namespace

bool Performance::record(double frame_ms, StepTimes step, double draw_ms, Work work) {
  if (history_.size() == kHistoryFrames) history_.erase(history_.begin());
  history_.push_back({frame_ms, step.transfer_ms, step.kernels_ms, draw_ms});

  ++frames_;
  sums_.frame_ms += frame_ms;
  sums_.transfer_ms += step.transfer_ms;
  sums_.draw_ms += draw_ms;
  if (work.amount > 0) {
    ++working_frames_;
    sums_.kernels_ms += step.kernels_ms;
    sums_.rate += work.amount;
  }
  const bool is_first = means_.frame_ms == 0;
  if (!is_first && sums_.frame_ms < kAveragingMs && std::cmp_less(frames_, kHistoryFrames / 2)) return false;

  means_.frame_ms = sums_.frame_ms / frames_;
  means_.transfer_ms = sums_.transfer_ms / frames_;
  means_.draw_ms = sums_.draw_ms / frames_;
  if (sums_.kernels_ms > 0) {
    means_.kernels_ms = sums_.kernels_ms / working_frames_;
    means_.rate = 1000 * sums_.rate / sums_.kernels_ms;
  }
  sums_ = {};
  frames_ = working_frames_ = 0;
  return true;
}

}  // namespace kernelscope
