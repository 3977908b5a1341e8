// The variables and functions that every guarded module has.
#pragma once

#include "emulator/guard/context.h"

namespace kernelscope::emulator::guard {

/// `listed` are the variables whose addresses the host needs.
std::string support_code(const std::vector<const ptx::Variable*>& listed, bool uses_heap);

}  // namespace kernelscope::emulator::guard
