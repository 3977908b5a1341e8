// The call graph of a module: which functions each function can reach.
#pragma once

#include <set>
#include <span>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::guard {

using Functions = std::set<const ptx::Function*>;

/// The parts of `call (results), callee, (arguments), prototype`.
struct Call {
  std::span<const ptx::Operand> results;
  const ptx::Operand* callee = nullptr;
  std::span<const ptx::Operand> arguments;
  bool has_argument_list = false;

  explicit Call(const ptx::Instruction& instruction);
  [[nodiscard]] bool is_indirect() const { return callee->kind == ptx::Operand::Kind::kRegister; }
};

class CallGraph {
 public:
  explicit CallGraph(const ptx::Module& module);

  /// The functions that a call may reach. The set is empty for one of CUDA's own, such as vprintf. For a call through a
  /// pointer, it has every function whose address is taken and whose parameters and results have the right sizes.
  [[nodiscard]] Functions targets_of(const ptx::Function& caller, const Call& call) const;
  /// All that the function calls, directly or through others.
  [[nodiscard]] const Functions& called_by(const ptx::Function& function) const { return called_.at(&function); }
  [[nodiscard]] bool is_recursive(const ptx::Function& function) const {
    return called_by(function).contains(&function);
  }
  /// The function, and all that it calls.
  [[nodiscard]] Functions reached_from(const ptx::Function& function) const;

 private:
  void find_pointers(const ptx::Module& module);

  std::map<std::string_view, const ptx::Function*> by_name_;
  Functions with_pointers_;
  std::map<const ptx::Function*, Functions> called_;
};

}  // namespace kernelscope::emulator::guard
