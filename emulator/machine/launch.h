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
  int registers = 0;                          // for each thread, as ptxas has allocated them; 0 if unknown
  bool is_serial = false;                     // whether only one of the host's threads is to run it
  /// An optional filter. Only the blocks whose numbers it accepts are run.
  std::function<bool(Word)> includes{};
  /// Optionally gives each new Block object its Observer. Any of the host's threads may call it, and the Observer must
  /// outlive the launch.
  std::function<Observer&(Block&)> observe{};
};

/// Lays out the arguments for Launch::parameters. `arguments` has a pointer to the value of each of the kernel's
/// parameters, as for cudaLaunchKernel.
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

/// Runs a kernel and all the launches that it makes, and returns when they have ended. Throws Fault, Unsupported or
/// Cancelled. If several blocks fail, the fault is that of the block with the lowest number. Each grid is run by
/// `run_one`, which the Analyzer replaces to add its checks.
void run(Machine& machine, const Kernel& kernel, const Launch& launch,
         const std::function<decltype(run_grid)>& run_one = run_grid);

}  // namespace kernelscope::emulator
