#include "emulator/analysis/dataflow.h"

#include <algorithm>
#include <utility>

namespace kernelscope::emulator {
namespace {

bool is_register(const ptx::Operand& operand, int reg) {
  return operand.kind == ptx::Operand::Kind::kRegister && operand.index == reg;
}

bool computes(const ptx::Instruction& instruction) { return !instruction.is({"ld", "st", "atom", "call"}); }
bool rearranges(const ptx::Instruction& instruction) { return instruction.is({"mov", "prmt"}); }

// For each register, the analysis finds the offset of the local array that it points into, or else one of these.
constexpr std::int64_t kUndecided = -1;
constexpr std::int64_t kAllLocals = -2;  // it points to the start of __local_depot itself
constexpr std::int64_t kSomethingElse = -3;

std::int64_t common_start(std::int64_t a, std::int64_t b) {
  if (a == kUndecided || b == kUndecided) return a == kUndecided ? b : a;
  return a == b ? a : kSomethingElse;
}

/// The compiler takes an array's address by adding a constant to the start of the variable, and indexes it from there.
std::int64_t start_of_result(const ptx::Instruction& instruction, const std::vector<std::int64_t>& starts, int locals) {
  using enum ptx::Operand::Kind;
  const auto start_of = [&](std::size_t index) {
    if (index >= instruction.operands.size()) return kSomethingElse;
    const ptx::Operand& operand = instruction.operands[index];
    if (operand.kind == kVariable && operand.index == locals && operand.value == 0) return kAllLocals;
    return operand.kind == kRegister ? starts[operand.index] : kSomethingElse;
  };
  if (instruction.is({"mov", "cvta"})) return start_of(1);
  if (instruction.name() == "selp") return common_start(start_of(1), start_of(2));
  if (instruction.name() != "add" || instruction.operands.size() != 3) return kSomethingElse;
  if (start_of(1) == kAllLocals && instruction.operands[2].kind == kInteger)
    return std::max(static_cast<std::int64_t>(instruction.operands[2].value), std::int64_t{0});
  const auto [lesser, greater] = std::minmax({start_of(1), start_of(2)});
  return lesser >= 0 || greater == kAllLocals ? kSomethingElse : greater;
}

}  // namespace

std::vector<int> results_of(const ptx::Instruction& instruction) {
  std::vector<int> results;
  if (instruction.has_result()) instruction.operands[0].for_each_register([&](int reg) { results.push_back(reg); });
  return results;
}

std::vector<int> sources_of(const ptx::Instruction& instruction) {
  std::vector<int> sources;
  for (std::size_t i = instruction.has_result() ? 1 : 0; i < instruction.operands.size(); ++i)
    instruction.operands[i].for_each_register([&](int reg) { sources.push_back(reg); });
  return sources;
}

Dataflow::Dataflow(const ptx::Function& function)
    : function_(&function),
      flow_(function),
      places_(flow_.blocks().size(), -1),
      uses_(function.registers.size()),
      is_assigned_(function.registers.size()) {
  for (int place = 0; const int block : flow_.order()) places_[block] = place++;
  for (const int block : flow_.order()) {
    for (const int successor : flow_.blocks()[block].successors) {
      if (places_[successor] <= places_[block]) loops_.emplace_back(places_[successor], places_[block]);
    }
  }
  for (const ptx::Operand& parameter : function.parameters)
    parameter.for_each_register([&](int reg) { is_assigned_[reg] = true; });
  for (int at = 0; const ptx::Instruction& instruction : function.body) {
    for (const int reg : results_of(instruction)) is_assigned_[reg] = true;
    for (const int reg : sources_of(instruction)) uses_[reg].push_back(at);
    if (instruction.guard >= 0) uses_[instruction.guard].push_back(at);
    ++at;
  }
  trace_local_arrays();
}

bool Dataflow::reaches(int reg, bool (*through)(const ptx::Instruction&),
                       const std::function<bool(int, int)>& test) const {
  constexpr std::size_t kMaxValues = 64;  // the idioms that are looked for are short
  std::vector<int> values{reg};
  for (std::size_t i = 0; i < std::min(values.size(), kMaxValues); ++i) {
    for (const int use : uses_[values[i]]) {
      if (test(use, values[i])) return true;
      if (!through(function_->body[use])) continue;
      for (const int result : results_of(function_->body[use])) {
        if (std::ranges::count(values, result) == 0) values.push_back(result);
      }
    }
  }
  return false;
}

bool Dataflow::is_only_copied(int reg) const {
  return !reaches(reg, rearranges, [&](int use, int) {
    return !rearranges(function_->body[use]) && function_->body[use].name() != "st";
  });
}

bool Dataflow::feeds_compare_and_swap(int reg) const {
  return reaches(reg, computes, [&](int use, int value) {
    const ptx::Instruction& user = function_->body[use];
    return user.name() == "atom" && user.has(".cas") && user.operands.size() > 2 &&
           is_register(user.operands[2], value);
  });
}

bool Dataflow::ends_own_loop(int instruction) const {
  Loop loop{-1, -1};
  for (const Loop& each : loops_) {
    if (each.first <= place_of(instruction) && place_of(instruction) <= each.second) loop = std::max(loop, each);
  }
  const auto is_outside = [&](int block) { return places_[block] < loop.first || places_[block] > loop.second; };
  const auto leaves_loop = [&](int use, int) {
    return function_->body[use].name() == "bra" && !is_outside(flow_.block_of(use)) &&
           std::ranges::any_of(flow_.blocks()[flow_.block_of(use)].successors, is_outside);
  };
  return std::ranges::any_of(results_of(function_->body[instruction]),
                             [&](int reg) { return reaches(reg, computes, leaves_loop); });
}

int Dataflow::reconvergence_point_after(int instruction) const {
  // A loop can lead back to the instruction, so the search starts at the top of the outermost one around it.
  Loop around{place_of(instruction), place_of(instruction)};
  for (Loop before{-1, -1}; std::exchange(before, around) != around;) {
    for (const Loop& each : loops_) {
      if (each.first <= around.second && around.first <= each.second)
        around = {std::min(around.first, each.first), std::max(around.second, each.second)};
    }
  }
  // Walk forwards through the basic blocks, with the targets of the jumps so far in `ahead`. If a block is the only one
  // left there, no jump has gone past it, so every thread comes to it.
  int point = -1;
  std::set<int> ahead{around.first};
  while (!ahead.empty()) {
    const int place = ahead.extract(ahead.begin()).value();
    const BasicBlock& block = flow_.blocks()[flow_.order()[place]];
    const bool does_work = block.first < block.end && !function_->body[block.first].is({"ret", "exit"}) &&
                           (function_->body[block.first].name() != "bra" || function_->body[block.first].guard >= 0);
    if (place > around.second && ahead.empty() && does_work) point = block.first;
    if (block.first < block.end && function_->body[block.end - 1].is({"ret", "exit"})) break;
    for (const int successor : block.successors) {
      if (places_[successor] > place) ahead.insert(places_[successor]);
    }
  }
  return point >= 0 && can_bypass(flow_.block_of(instruction), flow_.block_of(point)) ? point : -1;
}

bool Dataflow::can_bypass(int block, int destination) const {
  // A block in a loop can always be bypassed, by a thread that leaves the loop some iterations before the others.
  const auto holds_it = [&](const Loop& loop) { return loop.first <= places_[block] && places_[block] <= loop.second; };
  std::vector<bool> is_reached(flow_.blocks().size());
  is_reached[0] = true;
  for (const int each : flow_.order()) {
    for (const int successor : flow_.blocks()[each].successors) {
      if (is_reached[each] && each != block) is_reached[successor] = true;
    }
  }
  return is_reached[destination] || std::ranges::any_of(loops_, holds_it);
}

void Dataflow::trace_local_arrays() {
  const auto& variables = function_->variables;
  const auto locals =
      std::ranges::find_if(variables, [](const ptx::Variable& each) { return each.name.starts_with("__local_depot"); });
  if (locals == variables.end()) return;
  locals_ = static_cast<int>(locals - variables.begin());
  local_starts_.assign(function_->registers.size(), kUndecided);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const ptx::Instruction& instruction : function_->body) {
      const std::int64_t start = start_of_result(instruction, local_starts_, locals_);
      if (start >= 0) array_starts_.insert(start);
      for (const int reg : results_of(instruction)) {
        const std::int64_t common = common_start(local_starts_[reg], start);
        has_changed |= std::exchange(local_starts_[reg], common) != common;
      }
    }
  }
  array_starts_.insert(static_cast<std::int64_t>(locals->bytes));
}

Dataflow::LocalArray Dataflow::local_array_behind(int reg) const {
  if (locals_ < 0 || local_starts_[reg] < 0) return {};
  const auto end = array_starts_.upper_bound(local_starts_[reg]);
  if (end == array_starts_.end()) return {};
  return {locals_, static_cast<Word>(local_starts_[reg]), static_cast<Word>(*end - local_starts_[reg])};
}

}  // namespace kernelscope::emulator
