// A vector clock maps each key, which stands for a thread, a warp or a block, to a logical time. All their accesses
// before that time happen before whatever the clock's owner does next.
//
// Fences and flags pass clocks from thread to thread, and a reduction that the last block finishes collects an entry
// from every block. So copies and joins have to be cheap. A clock is therefore an immutable binary tree over the keys'
// bits (a Patricia trie): a copy is one pointer, and a join shares every subtree that it can.
#pragma once

#include <memory>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

class VectorClock {
 public:
  VectorClock() = default;
  VectorClock(Word key, Word time);

  [[nodiscard]] bool is_empty() const { return !root_; }
  /// Returns 0 if the clock has no entry for that key.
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
