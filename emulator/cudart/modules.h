// A program names a kernel or a device variable by the address of its stub on the host. This finds the real one.
#pragma once

#include "emulator/cudart/api.h"
#include "emulator/machine/kernel.h"

namespace kernelscope::emulator::cudart {

struct Function {
  const Kernel* kernel = nullptr;
  cudaFuncAttributes attributes{};  // numRegs is 0 if there is no cubin for the card
};

/// Loads the kernel's module at its first use. The result lasts until the device is reset.
Function& function_at(const void* host_function);
/// The kernel's source file compiled with -G, sharing the optimized program's variables. It is null if kernelscope has
/// not provided that version.
Program* unoptimized_program(const void* host_function);
/// The name by which PTX knows the kernel.
const std::string& symbol_of(const void* host_function);

Region variable_at(const void* host_variable);

/// The host reaches a __managed__ variable through a pointer, which a reset leaves dangling until this is called.
void reload_managed_variables();

}  // namespace kernelscope::emulator::cudart
