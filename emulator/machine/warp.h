// A warp: 32 threads, called lanes, that execute each instruction together until a branch sends them different ways.
//
// When the lanes diverge, each group of them becomes a path. The path that is furthest behind in the code runs first,
// and paths that reach the same operation merge. The decoder orders the code so that this makes the lanes reconverge at
// the end of each `if` and each loop, as they do on the hardware.
#pragma once

#include <bit>
#include <cstring>

#include "emulator/machine/grid.h"

namespace kernelscope::emulator {

class Block;

/// Why a warp or a block has stopped for now.
enum class Pause : std::uint8_t {
  kWaiting,    // it waits for the other warps, or has ended
  kLooping,    // it has used up its time slice in a loop, so the others get to run
  kPolling,    // the same, in a loop that may be a spin-wait for another thread
  kNeedsTurn,  // see BlockQueue
};

/// Calls `use(lane)` for each lane in the mask.
inline void for_lanes(Mask lanes, const auto& use) {
  for (; lanes != 0; lanes &= lanes - 1) use(std::countr_zero(lanes));
}

class Warp {
 public:
  Warp(Block& block, Grid& grid, int index);

  /// Gets ready for a new block.
  void start();
  /// Runs until the warp ends or has to pause. A Fault that it throws has its line and thread filled in.
  Pause run();
  [[nodiscard]] bool can_run() const;
  [[nodiscard]] Mask live_lanes() const { return live_; }
  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] Block& block() const { return *block_; }
  [[nodiscard]] Grid& grid() const { return *grid_; }
  /// Fills in the fault's line and thread from the path that is furthest behind. It is for a warp that is paused.
  void set_location(Fault& fault) const;
  /// Fills in the finding's kernel, line, block and thread, for a lane that is at `op`. Inside a library's function,
  /// the line is that of the call in the user's code.
  void set_location(Finding& finding, const Op& op, int lane) const;
  /// Calls `use(op, lanes)` for each group of lanes that is waiting at a warp-level operation, such as a shuffle.
  void for_each_warp_sync(const std::function<void(const Op&, Mask)>& use) const;

  [[nodiscard]] std::byte* bytes_of(Reg reg) const {
    const auto place = static_cast<std::uint32_t>(reg);
    return register_bases_[place >> 31U] + (place & ~kConstantBit);
  }
  template <typename T>
  [[nodiscard]] Lanes<T>& lanes(Reg reg) const {
    return *reinterpret_cast<Lanes<T>*>(bytes_of(reg));
  }
  [[nodiscard]] Mask& predicate(Reg reg) const { return *reinterpret_cast<Mask*>(bytes_of(reg)); }
  void set_predicate(Reg reg, Mask lanes, Mask truth) const {
    predicate(reg) = (predicate(reg) & ~lanes) | (truth & lanes);
  }
  /// One lane's value, extended to 64 bits as its type says.
  [[nodiscard]] Word read(Value value, int lane) const;
  void write(Value value, int lane, Word bits) const;

  // Control flow. Each of these carries out `op` for `lanes`, and returns what a Handler returns. The other active
  // lanes, whose guard predicate is false, continue after `op`.
  const Op* jump(const Op& op, Mask lanes, const Op* target) {
    return lanes == active_ && (reconvergence_point_ == nullptr || target <= reconvergence_point_)
               ? target
               : diverge(op, lanes, target);
  }
  /// A jump backwards. Loops are what makes a warp run for long, so this counts down the warp's time slice, and lets
  /// the other warps run when it is used up.
  const Op* loop(const Op& op, Mask lanes, const Op* target) {
    return --(op.polls ? polls_left_ : loops_left_) > 0 ? jump(op, lanes, target) : yield(op, lanes, target);
  }
  const Op* exit(const Op& op, Mask lanes);
  /// `callees` has the function for each lane.
  const Op* call(const Op& op, Mask lanes, const Lanes<const DecodedFunction*>& callees);
  /// Returns from `function` to its caller.
  const Op* leave(const Op& op, Mask lanes, const DecodedFunction& function);
  /// A shuffle, a vote or another warp-level operation. It waits for the lanes in the member mask, which is in r[1],
  /// and then runs the OpDetail's `exchange` or `action`.
  const Op* synchronize(const Op& op, Mask lanes);
  const Op* wait_at_barrier(const Op& op, Mask lanes);
  /// Pauses the warp after `op` until the block's other warps have run.
  const Op* let_others_catch_up(const Op& op);
  /// Pauses the warp, so that `op` runs again when the block has its turn.
  const Op* wait_for_turn(const Op& op);

  /// Releases the warp, if it is waiting at barrier `number`. Of the `thread_count` threads that arrived there,
  /// `true_count` passed a true predicate.
  void pass_barrier(unsigned number, unsigned true_count, unsigned thread_count);

  /// Each thread's local memory is a stack, and the stacks lie `stack_stride()` bytes apart.
  [[nodiscard]] std::byte* stack(int lane) { return stacks_.data() + (stack_stride_ * lane); }
  [[nodiscard]] Word stack_stride() const { return stack_stride_; }
  [[nodiscard]] Word stack_top(int lane) const { return stack_tops_[lane]; }
  [[nodiscard]] std::byte* frame(int lane) { return stack(lane) + lanes<Word>(kFramePointer)[lane]; }

 private:
  /// A group of lanes that are at the same operation.
  struct Path {
    enum class State : std::uint8_t { kReady, kAtWarpSync, kAtBarrier, kArrivedAtBarrier };

    const Op* op;
    Mask lanes;
    int depth;  // how many calls deep it is
    State state = State::kReady;
    Word yielded_at = 0;  // if not 0, when it last gave way in a spin-wait; lower values run first
  };

  /// `op` is kept pointing at the running operation, so that the caller knows the line if that throws.
  template <bool IsObserved>
  void run_from(const Op*& op);
  void add_path(const Path& path);
  /// Stores the active lanes as paths: those of `path` as it says, and the others to continue after `op`.
  void split(const Op& op, const Path& path);
  const Op* next_path();
  const Op* diverge(const Op& op, Mask lanes, const Op* target);
  const Op* yield(const Op& op, Mask lanes, const Op* target);
  const Op* pause_after_call();
  void finish_warp_syncs();
  bool finish_warp_sync(const Op& kind);
  void arrive_if_whole();
  void reserve_stack(Word bytes);
  void enter(const Op& op, int lane, const DecodedFunction& callee);

  std::array<std::byte*, 2> register_bases_{};  // where the warp's registers and the kernel's constants start
  Mask active_ = 0;                             // the lanes of the path that is running
  Mask live_ = 0;                               // the lanes that have not exited
  const Op* reconvergence_point_ = nullptr;     // where the nearest path ahead waits for the active lanes
  int loops_left_ = 0;                          // in this time slice
  int polls_left_ = 0;
  int slices_polled_apart_ = 0;  // since the lanes were last converged
  int depth_ = 0;
  int index_;
  Pause pause_ = Pause::kWaiting;
  Block* block_;
  Grid* grid_;
  std::vector<Path> paths_;  // all but the active one
  Word yields_ = 0;
  std::vector<CacheLine> registers_;
  std::vector<std::byte> stacks_;
  Word stack_stride_ = 0;
  Lanes<std::uint32_t> stack_tops_{};
  struct CallStack {
    std::vector<const Op*> calls;
    std::vector<Word> saved;  // for each call: the callee's registers, and the caller's frame and stack top
  };
  std::vector<CallStack> call_stacks_;  // of each lane
};

inline Word Warp::read(Value value, int lane) const {
  if (value.type.is_predicate()) return (predicate(value) >> lane) & 1U;
  return value.type.is_wide() ? lanes<Word>(value)[lane] : extend(lanes<std::uint32_t>(value)[lane], value.type);
}

inline Word Address::of(const Warp& warp, int lane) const { return extend(warp.read(base, lane) + offset, base.type); }

inline void Warp::write(Value value, int lane, Word bits) const {
  if (value.type.is_predicate()) {
    set_predicate(value, Mask{1} << lane, bits != 0 ? kAllLanes : 0);
  } else if (value.type.is_wide()) {
    lanes<Word>(value)[lane] = bits;
  } else {
    lanes<std::uint32_t>(value)[lane] = static_cast<std::uint32_t>(bits);
  }
}

}  // namespace kernelscope::emulator
