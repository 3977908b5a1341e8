// Puts together the text of a function's guarded copy.
#pragma once

#include "emulator/guard/control_checks.h"

namespace kernelscope::emulator::guard {

struct FunctionCopy {
  const ptx::Function* original = nullptr;
  AccessChecks checks;
  Policy policy{};
  bool is_recursive = false;
  /// The variables that this function adds to the list of Regions, so that it and its callees can look up pointers to
  /// them.
  std::vector<const ptx::Variable*> regions{};
  int max_registers = 0;  // 0 for no limit
};

/// The copy's name, parameters and directives.
std::string heading_of(const Context& context, const FunctionCopy& copy);
std::string body_of(Context& context, const FunctionCopy& copy);

}  // namespace kernelscope::emulator::guard
