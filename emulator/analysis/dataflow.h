// Questions about a function's code that need no run: where a value goes, where a pointer comes from, and where lanes
// that have gone different ways meet again.
#pragma once

#include <functional>
#include <set>

#include "emulator/decode/control_flow.h"

namespace kernelscope::emulator {

/// The registers that an instruction writes, and those that it reads. Its guard is not among them.
std::vector<int> results_of(const ptx::Instruction& instruction);
std::vector<int> sources_of(const ptx::Instruction& instruction);

class Dataflow {
 public:
  explicit Dataflow(const ptx::Function& function);

  /// Whether any instruction gives the register a value.
  [[nodiscard]] bool is_assigned(int reg) const { return is_assigned_[reg]; }
  [[nodiscard]] bool is_used(int reg) const { return !uses_[reg].empty(); }
  /// Whether the value is only stored again, unchanged, as in the copy of a struct.
  [[nodiscard]] bool is_only_copied(int reg) const;
  /// Whether the value is what an atomicCAS expects to find.
  [[nodiscard]] bool feeds_compare_and_swap(int reg) const;
  /// Whether the value that the instruction loads decides when the loop around it ends.
  [[nodiscard]] bool ends_own_loop(int instruction) const;
  /// The last code that all who pass this instruction come to later, and from which there is no way back. It is -1 if
  /// they only return there, or if there is no other way to it. A thread that gets there first has skipped the
  /// instruction, and not just ended early.
  [[nodiscard]] int rejoin_after(int instruction) const;

  /// The compiler puts all of a function's local arrays into one variable. This is the part of it that a pointer leads
  /// into.
  struct LocalArray {
    int variable = -1;  // -1 if it is not known
    Word offset = 0;
    Word bytes = 0;
  };
  [[nodiscard]] LocalArray local_array_behind(int reg) const;

 private:
  using Loop = std::pair<int, int>;  // its first and last places in the order of the blocks

  /// Whether `test(instruction, reg)` holds for a use of the value, or of one that `through` computes from it.
  bool reaches(int reg, bool (*through)(const ptx::Instruction&), const std::function<bool(int, int)>& test) const;
  [[nodiscard]] int place_of(int instruction) const { return places_[flow_.block_of(instruction)]; }
  [[nodiscard]] bool has_way_round(int block, int destination) const;
  void trace_local_arrays();

  const ptx::Function* function_;
  ControlFlow flow_;
  std::vector<int> places_;  // of each block
  std::vector<Loop> loops_;
  std::vector<std::vector<int>> uses_;  // the instructions that read each register
  std::vector<bool> is_assigned_;
  int locals_ = -1;                         // the variable
  std::set<std::int64_t> array_starts_;     // within it
  std::vector<std::int64_t> local_starts_;  // for each register; negative if it points to no one array
};

}  // namespace kernelscope::emulator
