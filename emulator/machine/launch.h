// Runs a kernel, with its blocks spread over the host's cores.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "emulator/machine/kernel.h"
#include "emulator/machine/machine.h"

namespace kernelscope::emulator {

class Block;
class Observer;

struct Launch {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  Word dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters{};  // laid out as Kernel::parameters says
  bool is_cooperative = false;
  const std::atomic<bool>* cancel = nullptr;  // another thread may set it
  int registers = 0;                          // of a thread, as the assembler has chosen; 0 if unknown
  bool is_serial = false;                     // whether only one of the host's threads is to run it
  /// If it is given, only the blocks whose numbers it accepts are run.
  std::function<bool(Word)> includes{};
  /// If it is given, it is called for each Block that is made, on any thread. The result must outlast the launch.
  std::function<Observer&(Block&)> observe{};
};

/// Copies the arguments into place. There is a pointer for each of the kernel's parameters, as cudaLaunchKernel takes
/// them.
std::vector<std::byte> pack_parameters(const Kernel& kernel, const void* const* arguments);

/// Why the card would refuse the launch, if it would.
std::optional<std::string> why_refused(const Card& card, const Kernel& kernel, const Launch& launch);

struct ChildLaunch {
  const Kernel* kernel = nullptr;
  Launch launch;
  bool is_tail = false;  // in cudaStreamTailLaunch, and so after all the others
};

using Time = std::chrono::steady_clock::time_point;

/// Runs one grid, and returns the launches that it has made. `start` is when the time limit began.
std::vector<ChildLaunch> run_grid(Machine& machine, const Kernel& kernel, const Launch& launch, Time start);

/// Returns when the kernel has ended. Throws Fault, Unsupported or Cancelled. If several blocks fail, the fault is that
/// of the first block. `run_one` runs its grid, and those of the launches that it makes.
void run(Machine& machine, const Kernel& kernel, const Launch& launch,
         const std::function<decltype(run_grid)>& run_one = run_grid);

}  // namespace kernelscope::emulator
