// Which earlier accesses a thread is sure to come after, whatever the schedule.
//
// A block has a clock, which moves on at each synchronization, and each access is stamped with it. A barrier orders all
// earlier stamps of the block, and a warp operation those of its lanes. Fences with flags, and barriers for only part
// of a block, can order anything with anything, so those few kernels that have them also keep vector clocks.
#pragma once

#include <unordered_map>

#include "emulator/analysis/vector_clock.h"
#include "emulator/machine/block.h"

namespace kernelscope::emulator {

/// Who has made an access, and when.
struct Stamp {
  Word block = 0;
  unsigned thread = 0;
  Word time = 0;
};

/// What has been released through one address, for whoever reads it.
struct Flag {
  VectorClock for_device;
  VectorClock for_block;  // by __threadfence_block
  Word block = 0;
};

class Ordering {
 public:
  Ordering(const Block& block, bool keeps_vector_clocks);

  void start_block();
  [[nodiscard]] Word now() const { return now_; }
  /// Whether that access is over for this thread of the block.
  [[nodiscard]] bool precedes(const Stamp& earlier, unsigned thread) const {
    const bool is_ours = earlier.block == block_->number();
    if (is_ours && (earlier.time < last_barrier_ || earlier.thread == thread)) return true;
    if (is_ours && earlier.thread / kWarpSize == thread / kWarpSize &&
        earlier.time < warps_[thread / kWarpSize].known(thread % kWarpSize, earlier.thread % kWarpSize))
      return true;
    return !threads_.empty() && has_acquired(earlier, thread);
  }

  void synchronize(const Warp& warp, Mask lanes);
  void arrive(const Warp& warp, unsigned barrier, bool waits);
  /// Returns whether the whole block has waited there.
  bool open(unsigned barrier);
  void fence(const Warp& warp, Mask lanes, bool is_for_block);
  /// Passes on what came before the thread's last fence.
  void release(unsigned thread, Flag& flag) const;
  void acquire(unsigned thread, const Flag& flag);

 private:
  struct WarpTimes {
    Word all_lanes = 0;  // when they last met
    /// For each lane and each other lane, likewise. It is empty until only some lanes meet.
    std::vector<Lanes<std::uint32_t>> pairs;
    Mask has_clocks = 0;  // the lanes whose ThreadClocks are not empty

    [[nodiscard]] Word known(unsigned lane, unsigned other) const {
      return pairs.empty() ? all_lanes : std::max<Word>(all_lanes, pairs[lane][other]);
    }
  };
  struct ThreadClocks {
    VectorClock acquired;
    VectorClock fenced_for_block;
    VectorClock fenced_for_device;

    void join(const ThreadClocks& other);
  };
  struct Meeting {
    Mask arrived = 0;  // a bit for each warp
    Mask waiting = 0;
    ThreadClocks clocks{};
  };

  [[nodiscard]] bool has_acquired(const Stamp& earlier, unsigned thread) const;
  [[nodiscard]] ThreadClocks joined_clocks(int warp, Mask lanes) const;
  void give_clocks(int warp, Mask lanes, const ThreadClocks& clocks);
  /// All that is over for those lanes, their own accesses included.
  VectorClock past_of(const Warp& warp, Mask lanes);

  const Block* block_;
  Word now_ = 0;
  Word last_barrier_ = 0;
  std::vector<WarpTimes> warps_;
  std::vector<ThreadClocks> threads_;  // on top of `common_`
  ThreadClocks common_;
  std::array<Meeting, kBarriers> meetings_{};
};

}  // namespace kernelscope::emulator
