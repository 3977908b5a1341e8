// Linear-scan register allocation: each register is live for a range of instructions, and reuses the storage of one
// whose range has ended.
#include "emulator/decode/register_allocation.h"

#include <algorithm>
#include <queue>

namespace kernelscope::emulator {
namespace {

struct Range {
  int first = -1;
  int last = -1;
};

struct Life {
  Range range;
  bool is_read = false;
  /// Whether it is written before it is read, all within one basic block, so that it carries nothing round a loop.
  bool is_local = false;
};

std::vector<Life> find_lives(const ptx::Function& function, const ControlFlow& flow) {
  std::vector<Life> lives(function.registers.size());
  for (int at = 0; const ptx::Instruction& instruction : function.body) {
    const auto note = [&](int index, bool is_write) {
      Life& life = lives[index];
      if (life.range.first < 0) life = {.range = {at, at}, .is_local = is_write && instruction.guard < 0};
      life.range.last = at;
      life.is_read = life.is_read || !is_write;
      life.is_local = life.is_local && flow.block_of(at) == flow.block_of(life.range.first);
    };
    if (instruction.guard >= 0) note(instruction.guard, false);
    // The result is first in the text, but is written last.
    for (std::size_t i = instruction.operands.size(); i-- > 0;)
      instruction.operands[i].for_each_register([&](int index) { note(index, i == 0 && instruction.has_result()); });
    ++at;
  }
  const auto keep_throughout = [&](int index) { lives[index] = {{0, static_cast<int>(function.body.size())}, true}; };
  for (const ptx::Operand& parameter : function.parameters) parameter.for_each_register(keep_throughout);
  for (const ptx::Operand& result : function.results) result.for_each_register(keep_throughout);
  return lives;
}

/// The stretches of the text within which control may move backwards. They are in order and do not overlap.
std::vector<Range> find_backward_ranges(const ControlFlow& flow) {
  std::vector<Range> ranges;
  for (const BasicBlock& block : flow.blocks()) {
    for (const int successor : block.successors) {
      Range range{flow.blocks()[successor].first, block.end - 1};
      if (range.first > range.last) continue;
      for (; !ranges.empty() && ranges.back().last >= range.first; ranges.pop_back())
        range.first = std::min(range.first, ranges.back().first);
      ranges.push_back(range);
    }
  }
  return ranges;
}

void extend_over_loops(Life& life, const std::vector<Range>& loops) {
  if (life.is_local) return;
  for (const int end : {life.range.first, life.range.last}) {
    const auto loop = std::ranges::lower_bound(loops, end, {}, &Range::last);
    if (loop == loops.end() || loop->first > end) continue;
    life.range = {std::min(life.range.first, loop->first), std::max(life.range.last, loop->last)};
  }
}

}  // namespace

RegisterAllocation allocate_registers(const ptx::Function& function, const ControlFlow& flow,
                                      const std::function<Value(Type)>& add_register) {
  std::vector<Life> lives = find_lives(function, flow);
  const std::vector<Range> loops = find_backward_ranges(flow);
  RegisterAllocation allocation{std::vector<Reg>(lives.size()), std::vector<bool>(lives.size()), {}};
  std::vector<std::pair<int, std::size_t>> starts;
  for (std::size_t index = 0; index < lives.size(); ++index) {
    if (lives[index].range.first < 0) continue;
    extend_over_loops(lives[index], loops);
    starts.emplace_back(lives[index].range.first, index);
    allocation.is_read[index] = lives[index].is_read;
  }
  std::ranges::sort(starts);

  using Occupied = std::pair<int, Reg>;  // up to and including this instruction
  std::array<std::priority_queue<Occupied, std::vector<Occupied>, std::greater<>>, 3> storage;
  for (const auto& [first, index] : starts) {
    auto& of_size = storage.at(size_class_of(function.registers[index]));
    if (of_size.empty() || of_size.top().first >= first) {
      allocation.places[index] = allocation.storage.emplace_back(add_register(function.registers[index]));
    } else {
      allocation.places[index] = of_size.top().second;
      of_size.pop();
    }
    of_size.emplace(lives[index].range.last, allocation.places[index]);
  }
  return allocation;
}

}  // namespace kernelscope::emulator
