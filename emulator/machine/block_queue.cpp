#include "emulator/machine/block_queue.h"

namespace kernelscope::emulator {

BlockQueue::BlockQueue(Grid& grid, int workers)
    : grid_(&grid), count_(volume_of(grid.launch.grid)), max_waiting_(4 * static_cast<std::size_t>(workers)) {
  const Card& card = grid.machine.card;
  const Word shared_bytes = grid.kernel.static_shared_bytes + grid.launch.dynamic_shared_bytes;
  capacity_ = static_cast<std::size_t>(card.multiprocessors) *
              card.resident_blocks(volume_of(grid.launch.block), shared_bytes, 0);
}

void BlockQueue::pass_turn() {
  while (ended_before_turn_.erase(next_for_turn_) > 0) ++next_for_turn_;
  // After a failure the blocks that have started still get their turn, so that they can end.
  if (next_for_turn_ < std::max(end(), next_to_start_) && polling_.size() < capacity_) {
    grid_->turn = next_for_turn_++;
  } else if (!polling_.empty()) {
    grid_->turn = polling_.front();
    polling_.pop_front();
  } else {
    grid_->turn = Grid::kNoBlock;
  }
}

void BlockQueue::take_back(std::unique_ptr<Block> block, Pause why) {
  --running_;
  const Word number = block->number();
  // After a failure, a block that polls may be waiting for the one that failed.
  const bool has_ended =
      why == Pause::kWaiting || (why == Pause::kPolling && grid_->first_failed_block() != Grid::kNoBlock);
  if (has_ended) {
    spare_.push_back(std::move(block));
  } else {
    paused_[number] = std::move(block);
    if (why == Pause::kPolling) polling_.push_back(number);
  }
  if (!grid_->takes_turns || why == Pause::kNeedsTurn) return;
  if (grid_->turn == number) {
    pass_turn();
  } else {
    ended_before_turn_.insert(number);
  }
}

std::unique_ptr<Block> BlockQueue::find_work() {
  const bool has_capacity = grid_->takes_turns
                                ? paused_.size() < polling_.size() + max_waiting_ || grid_->turn == next_to_start_
                                : paused_.size() + running_ < capacity_;
  const bool can_start =
      has_capacity && (next_to_start_ < end() || (grid_->takes_turns && grid_->turn == next_to_start_));
  if (grid_->takes_turns && paused_.contains(grid_->turn)) return std::move(paused_.extract(grid_->turn).mapped());
  if (!grid_->takes_turns && !can_start && !polling_.empty()) {
    const Word number = polling_.front();
    polling_.pop_front();
    return std::move(paused_.extract(number).mapped());
  }
  if (!can_start) return nullptr;
  if (spare_.empty()) spare_.push_back(std::make_unique<Block>(*grid_));
  std::unique_ptr<Block> block = std::move(spare_.back());
  spare_.pop_back();
  block->start(next_to_start_++);
  return block;
}

std::unique_ptr<Block> BlockQueue::exchange(std::unique_ptr<Block> last, Pause why) {
  std::unique_lock lock(mutex_);
  if (last) take_back(std::move(last), why);
  for (;;) {
    if (std::unique_ptr<Block> block = find_work()) {
      ++running_;
      return block;
    }
    if (running_ == 0) break;
    // Waking a worker for each block would cost more than a short block takes, so idle workers poll for work instead.
    has_ended_.wait_for(lock, std::chrono::microseconds(200));
  }
  has_ended_.notify_all();
  return nullptr;
}

}  // namespace kernelscope::emulator
