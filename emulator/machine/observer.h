// How the checks watch a block. The machine calls these, and knows nothing of what they look for.
#pragma once

#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

/// Each Block has its own Observer, which only one of the host's threads uses at a time. Any method may throw.
class Observer {
 public:
  Observer() = default;
  virtual ~Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  virtual void start_block() = 0;
  /// Called before an instruction's main operation. `active` has the lanes that have reached it, and `lanes` those of
  /// them whose guard predicate is true.
  virtual void execute(Warp& warp, const Op& op, Mask active, Mask lanes) = 0;
  /// Called before one lane accesses memory through host_address(). The access is known to be in bounds.
  virtual void access(Warp& warp, Space space, Word address, Word bytes, Access access, int lane) = 0;
  /// Called before `lanes` complete a shuffle, a vote or another warp-level operation. `present` has all the lanes that
  /// take part, including those that meet them from another instruction.
  virtual void synchronize(Warp& warp, const Op& op, Mask lanes, Mask present) = 0;
  /// Called when a warp arrives at a barrier, once for each group of its lanes that came through a different `op`.
  virtual void arrive(Warp& warp, const Op& op, Mask lanes, unsigned barrier) = 0;
  /// Called when all the expected warps have arrived, just before the barrier releases them.
  virtual void open(unsigned barrier) = 0;
  /// Called when no thread of the block can continue, just before the machine reports a deadlock.
  virtual void deadlock() = 0;
};

}  // namespace kernelscope::emulator
