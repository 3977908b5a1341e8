#include "emulator/machine/block.h"

#include <algorithm>

namespace kernelscope::emulator {

Block::Block(Grid& grid)
    : grid_(&grid),
      shared_(align_up(grid.kernel.shared_storage_bytes + grid.launch.dynamic_shared_bytes, sizeof(CacheLine)) /
              sizeof(CacheLine)) {
  const auto count = static_cast<int>(align_up(volume_of(grid.launch.block), kWarpSize) / kWarpSize);
  warps_.reserve(count);
  for (int i = 0; i < count; ++i) warps_.emplace_back(*this, grid, i);
  if (grid.launch.observe) observer_ = &grid.launch.observe(*this);
}

void Block::start(Word number) {
  number_ = number;
  live_warps_ = 0;
  if (grid_->launch.includes && !grid_->launch.includes(number)) return;
  position_ = position_in(grid_->launch.grid, number);
  // Shared memory is cleared, or a kernel that reads it uninitialized would see what an earlier block left, and give
  // different results from run to run.
  std::ranges::fill(shared_, CacheLine{});
  std::fill_n(barriers_.begin(), barriers_in_use_, Barrier());
  for (Warp& warp : warps_) warp.start();
  live_warps_ = static_cast<unsigned>(warps_.size());
  next_warp_ = 0;
  has_used_turn_ = has_polled_ = false;
  clock_ = 0;
  if (observer_ != nullptr) observer_->start_block();
}

Pause Block::run() {
  while (live_warps_ > 0) {
    bool has_looped = false;
    for (; next_warp_ < warps_.size(); ++next_warp_) {
      const Pause pause = warps_[next_warp_].run();
      if (pause == Pause::kNeedsTurn) return pause;
      has_looped = has_looped || pause != Pause::kWaiting;
      has_polled_ = has_polled_ || pause == Pause::kPolling;
    }
    next_warp_ = 0;
    if (live_warps_ > 0) check_progress(has_looped);
    // A block that polls only its own shared memory is not waiting for another block.
    if (std::exchange(has_polled_, false) && std::exchange(has_used_turn_, false)) return Pause::kPolling;
    if (grid_->first_failed_block() < number_) break;
  }
  return Pause::kWaiting;
}

void Block::check_progress(bool has_looped) {
  try {
    if (std::ranges::none_of(warps_, &Warp::can_run)) {
      if (observer_ != nullptr) observer_->deadlock();
      throw Fault(Finding::Kind::kEndless, kDeadlockMessage);
    }
    if (has_looped) grid_->check_time();
  } catch (Fault& fault) {
    set_location(fault);
    throw;
  }
}

void Block::set_location(Fault& fault) const {
  const auto ready = std::ranges::find_if(warps_, &Warp::can_run);
  const auto warp = ready != warps_.end() ? ready : std::ranges::find_if(warps_, &Warp::live_lanes);
  if (warp != warps_.end()) warp->set_location(fault);
}

void Block::arrive(unsigned barrier, unsigned expected, unsigned true_count, unsigned thread_count) {
  if (barrier >= barriers_.size())
    throw Fault(Finding::Kind::kOutOfBounds, "a block has barriers 0 to 15, and no barrier " + std::to_string(barrier));
  barriers_in_use_ = std::max(barriers_in_use_, barrier + 1);
  Barrier& state = barriers_[barrier];
  state = {state.warps + 1, expected, state.true_count + true_count, state.thread_count + thread_count};
  open_if_full(barrier);
}

void Block::warp_has_ended() {
  --live_warps_;
  for (unsigned number = 0; number < barriers_in_use_; ++number) {
    if (barriers_[number].warps > 0) open_if_full(number);
  }
}

void Block::open_if_full(unsigned number) {
  const Barrier barrier = barriers_[number];
  if (barrier.warps * kWarpSize < (barrier.expected_threads > 0 ? barrier.expected_threads : live_warps_ * kWarpSize))
    return;
  barriers_[number] = {};
  if (observer_ != nullptr) observer_->open(number);
  for (Warp& warp : warps_) warp.pass_barrier(number, barrier.true_count, barrier.thread_count);
}

}  // namespace kernelscope::emulator
