#include "emulator/decode/control_flow.h"

#include <algorithm>
#include <climits>

namespace kernelscope::emulator {
namespace {

bool leaves_block(const ptx::Instruction& instruction) {
  const std::string_view name = instruction.name();
  return name == "bra" || name == "brx" || name == "ret" || name == "exit" || name == "trap";
}

}  // namespace

std::vector<int> jump_targets(const ptx::Function& function, const ptx::Instruction& instruction) {
  std::vector<int> targets;
  const auto add = [&](const std::vector<ptx::Operand>& operands) {
    for (const ptx::Operand& operand : operands) {
      if (operand.kind == ptx::Operand::Kind::kLabel) targets.push_back(operand.index);
    }
  };
  if (instruction.name() == "bra") add(instruction.operands);
  if (instruction.name() == "brx" && !instruction.operands.empty()) {
    const auto table = function.branch_tables.find(instruction.operands.back().name);
    if (table != function.branch_tables.end()) add(table->second);
  }
  return targets;
}

ControlFlow::ControlFlow(const ptx::Function& function) {
  find_blocks(function);
  rank_blocks();
  keep_loops_together();
}

void ControlFlow::find_blocks(const ptx::Function& function) {
  const auto count = static_cast<int>(function.body.size());
  std::vector<bool> starts_block(count + 1);
  starts_block[0] = true;
  for (int i = 0; i < count; ++i) {
    if (leaves_block(function.body[i])) starts_block[i + 1] = true;
    for (const int target : jump_targets(function, function.body[i])) starts_block[target] = true;
  }
  for (int i = 0; i < count; ++i) {
    if (starts_block[i]) blocks_.push_back({.first = i});
    blocks_.back().end = i + 1;
    block_of_.push_back(static_cast<int>(blocks_.size()) - 1);
  }
  for (BasicBlock& block : blocks_) {
    const ptx::Instruction& last = function.body[block.end - 1];
    for (const int target : jump_targets(function, last)) block.successors.push_back(block_of_[target]);
    if (leaves_block(last) && last.guard < 0) continue;
    block.next = block_of_[block.end];
    block.successors.push_back(block.next);
  }
}

void ControlFlow::rank_blocks() {
  std::vector<bool> is_seen(blocks_.size());
  std::vector<std::pair<int, std::size_t>> stack{{0, 0}};  // a block, and how many of its successors have been visited
  is_seen[0] = true;
  while (!stack.empty()) {
    const auto [block, visited] = stack.back();
    if (visited == blocks_[block].successors.size()) {
      order_.push_back(block);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    const int successor = blocks_[block].successors[visited];
    if (!is_seen[successor]) stack.emplace_back(successor, 0);
    is_seen[successor] = true;
  }
  std::ranges::reverse(order_);
  for (int rank = 0; const int block : order_) blocks_[block].rank = rank++;
}

void ControlFlow::keep_loops_together() {
  std::vector<std::vector<int>> predecessors(blocks_.size());
  for (const int block : order_) {
    for (const int successor : blocks_[block].successors) predecessors[successor].push_back(block);
  }
  // Blocks are sorted lexicographically. A block's key is the ranks of the headers of the loops around it, from the
  // outermost in, and then its own rank.
  std::vector<std::vector<int>> keys(blocks_.size());
  std::vector<int> latches;
  for (const int top : order_) {
    const int rank = blocks_[top].rank;
    const auto push_predecessors = [&](int block, std::vector<int>& pending) {
      std::ranges::copy_if(predecessors[block], std::back_inserter(pending),
                           [&](int each) { return blocks_[each].rank >= rank; });
    };
    keys[top].push_back(rank);
    std::vector<int> pending;
    push_predecessors(top, pending);
    if (pending.size() > 1) {
      blocks_[top].latch = static_cast<int>(blocks_.size());
      latches.push_back(blocks_[top].latch);
      blocks_.push_back({.next = top});
      keys.push_back(keys[top]);
      keys.back().push_back(INT_MAX);
    }
    // The loop's body is every block that reaches a jump back without passing through the header (a natural loop).
    while (!pending.empty()) {
      const int block = pending.back();
      pending.pop_back();
      if (!keys[block].empty() && keys[block].back() == rank) continue;
      keys[block].push_back(rank);
      push_predecessors(block, pending);
    }
  }
  order_.insert(order_.end(), latches.begin(), latches.end());
  std::ranges::sort(order_, [&](int a, int b) { return keys[a] < keys[b]; });
}

int ControlFlow::destination(int from, int to) const {
  return blocks_[to].latch >= 0 && blocks_[from].rank >= blocks_[to].rank ? blocks_[to].latch : to;
}

}  // namespace kernelscope::emulator
