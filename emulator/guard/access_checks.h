// Generates the bounds checks for one function's loads, stores and atomics.
//
// A check has no branch, so ptxas can still issue many loads before it waits for the first. A check that fails only
// clears the predicate %ks_good. Every access that cannot be proved safe in advance depends on that predicate.
#pragma once

#include "emulator/guard/code.h"
#include "emulator/guard/context.h"

namespace kernelscope::emulator::guard {

struct AccessChecks {
  std::map<std::size_t, Patch> patches;  // by the instruction's index
  GuardedKernel needs;                   // what this function needs, without those that it calls
  /// The variables whose addresses go into Record::bases, each with whether that address is generic.
  std::vector<std::pair<const ptx::Variable*, bool>> bases;
  std::size_t safe_registers = 0;  // how many of %ks_safe32_N and %ks_safe64_N to declare
};

AccessChecks check_accesses(Context& context, const ptx::Function& function);

}  // namespace kernelscope::emulator::guard
