// Static analysis of one function, which answers questions without running it: where a value is used, which array a
// pointer comes from, and where lanes that have diverged reconverge.
#pragma once

#include <functional>
#include <set>

#include "emulator/decode/control_flow.h"

namespace kernelscope::emulator {

/// The registers that an instruction writes, and those that it reads. Its guard predicate is in neither list.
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
  /// Whether the value, or one computed from it, is the `compare` argument of an atomicCAS.
  [[nodiscard]] bool feeds_compare_and_swap(int reg) const;
  /// Whether the value that the instruction loads decides when the loop around it ends.
  [[nodiscard]] bool ends_own_loop(int instruction) const;
  /// Returns the index of an instruction at which the threads that run `instruction` reconverge with those that bypass
  /// it. It starts the last basic block that they all come to (a post-dominator), and lies outside every loop around
  /// `instruction`. A thread that gets there early has skipped `instruction`, and has not just exited.
  ///
  /// Returns -1 if the threads meet only to return, or if no thread can bypass `instruction`.
  [[nodiscard]] int reconvergence_point_after(int instruction) const;

  /// The compiler puts all of a function's local arrays into one variable, __local_depot. This is the part of that
  /// variable that one array takes.
  struct LocalArray {
    int variable = -1;  // -1 if it is not known
    Word offset = 0;
    Word bytes = 0;
  };
  [[nodiscard]] LocalArray local_array_behind(int reg) const;

 private:
  using Loop = std::pair<int, int>;  // the places of its first and last basic blocks in ControlFlow::order()

  /// Whether `test(instruction, reg)` holds for any use of the value in `reg`. The search also follows the value into
  /// the results of the instructions that `through` accepts.
  bool reaches(int reg, bool (*through)(const ptx::Instruction&), const std::function<bool(int, int)>& test) const;
  [[nodiscard]] int place_of(int instruction) const { return places_[flow_.block_of(instruction)]; }
  [[nodiscard]] bool can_bypass(int block, int destination) const;
  void trace_local_arrays();

  const ptx::Function* function_;
  ControlFlow flow_;
  std::vector<int> places_;  // each basic block's place in ControlFlow::order()
  std::vector<Loop> loops_;
  std::vector<std::vector<int>> uses_;  // the instructions that read each register
  std::vector<bool> is_assigned_;
  int locals_ = -1;                         // the index of the __local_depot variable; -1 if there is none
  std::set<std::int64_t> array_starts_;     // the offsets at which arrays start within it
  std::vector<std::int64_t> local_starts_;  // for each register, where its array starts; negative if unknown
};

}  // namespace kernelscope::emulator
