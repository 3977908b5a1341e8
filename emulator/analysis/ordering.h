// The happens-before relation: which earlier accesses a thread is sure to come after, whatever the schedule.
//
// Each block has a logical clock, which advances at each synchronization, and each access is stamped with its time. A
// __syncthreads() orders all the block's earlier accesses before its later ones, and a warp-level operation does that
// for the lanes that take part. Comparing two times is enough for those. Fences with flags, and barriers for only part
// of a block, can order any thread after any other. So the few kernels that use them also keep vector clocks.
#pragma once

#include <unordered_map>

#include "emulator/analysis/vector_clock.h"
#include "emulator/machine/block.h"

namespace kernelscope::emulator {

/// Which thread made an access, and at what logical time. The literature on race detection calls this an epoch.
struct Stamp {
  Word block = 0;
  unsigned thread = 0;
  Word time = 0;
};

/// An address through which threads synchronize. It holds the vector clocks that writers have released there, which a
/// thread acquires by reading the address.
struct Flag {
  VectorClock for_device;  // released by __threadfence(), for any thread
  VectorClock for_block;   // released by __threadfence_block(), only for the threads of `block`
  Word block = 0;
};

class Ordering {
 public:
  Ordering(const Block& block, bool keeps_vector_clocks);

  void start_block();
  [[nodiscard]] Word now() const { return now_; }
  /// Whether the `earlier` access happens before whatever `thread` of this block does now.
  [[nodiscard]] bool happens_before(const Stamp& earlier, unsigned thread) const {
    const bool is_ours = earlier.block == block_->number();
    if (is_ours && (earlier.time < last_barrier_ || earlier.thread == thread)) return true;
    if (is_ours && earlier.thread / kWarpSize == thread / kWarpSize &&
        earlier.time < warps_[thread / kWarpSize].known(thread % kWarpSize, earlier.thread % kWarpSize))
      return true;
    return !threads_.empty() && has_acquired(earlier, thread);
  }

  /// Orders `lanes` with each other, as __syncwarp() does.
  void synchronize(const Warp& warp, Mask lanes);
  void arrive(const Warp& warp, unsigned barrier, bool waits);
  /// Orders the warps that have arrived at the barrier. Returns whether the whole block was waiting there.
  bool open(unsigned barrier);
  void fence(const Warp& warp, Mask lanes, bool has_block_scope);
  /// Adds to the flag all that happened before the thread's last fence.
  void release(unsigned thread, Flag& flag) const;
  void acquire(unsigned thread, const Flag& flag);

 private:
  struct WarpTimes {
    Word all_lanes = 0;  // the time at which all the lanes last synchronized
    /// For each pair of lanes, the time before which the second's accesses happen before the first's. It stays empty
    /// until only a part of the warp synchronizes.
    std::vector<Lanes<std::uint32_t>> pairs;
    Mask has_clocks = 0;  // the lanes whose ThreadClocks are not empty

    [[nodiscard]] Word known(unsigned lane, unsigned other) const {
      return pairs.empty() ? all_lanes : std::max<Word>(all_lanes, pairs[lane][other]);
    }
  };
  struct ThreadClocks {
    VectorClock acquired;          // what happens before the thread's next access
    VectorClock fenced_for_block;  // what its fences have made ready for release, in each scope
    VectorClock fenced_for_device;

    void join(const ThreadClocks& other);
  };
  struct BarrierState {
    Mask arrived = 0;  // a bit for each warp
    Mask waiting = 0;
    ThreadClocks clocks{};
  };

  [[nodiscard]] bool has_acquired(const Stamp& earlier, unsigned thread) const;
  [[nodiscard]] ThreadClocks joined_clocks(int warp, Mask lanes) const;
  void give_clocks(int warp, Mask lanes, const ThreadClocks& clocks);
  /// A vector clock of all that happens before the next access of those lanes, their own earlier accesses included.
  VectorClock past_of(const Warp& warp, Mask lanes);

  const Block* block_;
  Word now_ = 0;
  Word last_barrier_ = 0;
  std::vector<WarpTimes> warps_;
  std::vector<ThreadClocks> threads_;  // each thread's own clocks, in addition to `common_`
  ThreadClocks common_;                // what all the block's threads share since a barrier
  std::array<BarrierState, kMaxBarriers> barriers_{};
};

}  // namespace kernelscope::emulator
