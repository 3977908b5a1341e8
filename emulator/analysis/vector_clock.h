// What a thread knows to be over: for some threads, warps or blocks, a time before which all their accesses are.
//
// Fences and flags pass this knowledge on, and a last-block reduction collects it from every block. So a clock is a
// binary tree over the keys' bits whose nodes never change. A copy is one pointer, and a join shares whatever it can.
#pragma once

#include <memory>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

class VectorClock {
 public:
  VectorClock() = default;
  VectorClock(Word key, Word time);

  [[nodiscard]] bool is_empty() const { return !root_; }
  /// 0 if it knows nothing of that key.
  [[nodiscard]] Word time_of(Word key) const;
  /// Keeps the later time for each key.
  void join(const VectorClock& other) { root_ = joined(root_, other.root_); }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree joined(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace kernelscope::emulator
