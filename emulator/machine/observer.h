// How the checks watch a block. The machine calls these, and knows nothing of what they look for.
#pragma once

#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

/// Each Block has its own, which only one of the host's threads uses at a time. Any of these may throw.
class Observer {
 public:
  Observer() = default;
  virtual ~Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  virtual void start_block() = 0;
  /// Before an instruction's main operation. `lanes` are those of the `active` ones whose guard is true.
  virtual void execute(Warp& warp, const Op& op, Mask active, Mask lanes) = 0;
  /// Before one lane's access, which is known to be in bounds.
  virtual void access(Warp& warp, Space space, Word address, Word bytes, Access access, int lane) = 0;
  /// Before `lanes` finish a shuffle or the like. `present` also has those that came to it by another operation.
  virtual void synchronize(Warp& warp, const Op& op, Mask lanes, Mask present) = 0;
  virtual void arrive(Warp& warp, const Op& op, Mask lanes, unsigned barrier) = 0;
  virtual void open(unsigned barrier) = 0;
  /// No thread of the block can go on.
  virtual void deadlock() = 0;
};

}  // namespace kernelscope::emulator
