// Schedules the blocks of a kernel whose blocks affect each other through atomics or flags.
//
// A block that keeps polling a flag (spin-waiting) is paused, so that the block that it waits for can run. As on a real
// GPU, only a limited number of blocks can be resident at once.
//
// To make runs deterministic, only one block at a time may use those atomics and flags: it "has the turn". The turn
// passes to the next block when its holder ends or keeps polling. Until a block needs the turn it runs in parallel with
// the others, so a reduction that ends in one atomicAdd still uses every core.
#pragma once

#include <condition_variable>
#include <set>

#include "emulator/machine/block.h"

namespace kernelscope::emulator {

class BlockQueue {
 public:
  BlockQueue(Grid& grid, int workers);

  /// Takes back the block that a worker thread has just run, if any, and returns the next block for that worker. `why`
  /// is what Block::run() returned. Returns null when the launch is over.
  std::unique_ptr<Block> exchange(std::unique_ptr<Block> last, Pause why);

 private:
  void take_back(std::unique_ptr<Block> block, Pause why);
  void pass_turn();
  std::unique_ptr<Block> find_work();
  [[nodiscard]] Word end() const { return std::min(count_, grid_->first_failed_block()); }

  Grid* grid_;
  Word count_;
  std::size_t capacity_;     // how many blocks the card holds at once
  std::size_t max_waiting_;  // how many may wait for their first turn
  std::mutex mutex_;
  std::condition_variable has_ended_;
  Word next_to_start_ = 0;
  Word next_for_turn_ = 1;
  std::size_t running_ = 0;
  std::set<Word> ended_before_turn_;
  std::deque<Word> polling_;
  std::map<Word, std::unique_ptr<Block>> paused_;
  std::vector<std::unique_ptr<Block>> spare_;
};

}  // namespace kernelscope::emulator
