// Runs a kernel, with its blocks spread over the host's cores.
#pragma once

#include <atomic>
#include <optional>

#include "emulator/machine/kernel.h"
#include "emulator/machine/machine.h"

namespace kernelscope::emulator {

struct Launch {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  Word dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters{};  // laid out as Kernel::parameters says
  bool is_cooperative = false;
  const std::atomic<bool>* cancel = nullptr;  // another thread may set it
};

/// Copies the arguments into place. There is a pointer for each of the kernel's parameters, as cudaLaunchKernel takes
/// them.
std::vector<std::byte> pack_parameters(const Kernel& kernel, const void* const* arguments);

/// Why the card would refuse the launch, if it would. `registers` are those of a thread, or 0 if they are unknown.
std::optional<std::string> why_refused(const Card& card, const Kernel& kernel, const Launch& launch, int registers = 0);

/// Returns when the kernel has ended. Throws Fault, Unsupported or Cancelled. If several blocks fail, the fault is that
/// of the first block.
void run(Machine& machine, const Kernel& kernel, const Launch& launch);

}  // namespace kernelscope::emulator
