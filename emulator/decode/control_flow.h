// A function's control-flow graph: its basic blocks, and the order in which the machine needs them.
#pragma once

#include "emulator/ptx/module.h"

namespace kernelscope::emulator {

/// Instructions that run from first to last, with no jump into or out of the middle.
struct BasicBlock {
  int first = 0;
  int end = 0;
  std::vector<int> successors{};
  int next = -1;  // the block that it falls through to, if it can
  /// A loop with several jumps back to its header gets an empty block at its end, the latch, through which they all go.
  /// Lanes that `continue` wait there to reconverge with the others. This is the index of that block, or -1.
  int latch = -1;
  int rank = -1;  // in reverse postorder; -1 if nothing reaches it
};

class ControlFlow {
 public:
  explicit ControlFlow(const ptx::Function& function);

  [[nodiscard]] const std::vector<BasicBlock>& blocks() const { return blocks_; }
  [[nodiscard]] int block_of(int instruction) const { return block_of_[instruction]; }
  /// The reachable blocks. Each comes after all its predecessors, except those that jump back in a loop, and the blocks
  /// of a loop are next to each other. So lanes reconverge if those that are furthest behind in this order run first.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  /// Where a jump from one block to another really goes: to the loop's latch, if it is a jump back and there is one.
  [[nodiscard]] int destination(int from, int to) const;

 private:
  void find_blocks(const ptx::Function& function);
  void rank_blocks();
  void keep_loops_together();

  std::vector<BasicBlock> blocks_;
  std::vector<int> block_of_;
  std::vector<int> order_;
};

/// The instructions that `instruction` may jump to.
std::vector<int> jump_targets(const ptx::Function& function, const ptx::Instruction& instruction);

}  // namespace kernelscope::emulator
