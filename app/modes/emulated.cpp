#include "app/demos/plugins.h"
#include "app/modes/modes.h"
#include "app/os/subprocess.h"
#include "emulator/report.h"

namespace kernelscope {

void move_to_emulator(Options& options, std::span<const char* const> arguments) {
  if (options.is_live) {
    options.machine.processor = MachineRequest::Processor::kCpu;  // where a live file is always emulated
    return;
  }
  if (options.mode == Mode::kWindow)
    throw InputError("--device=emulator is for a headless run, such as --autotest or --output");
  if (options.mode == Mode::kBenchmark)
    throw InputError("the emulator's times say nothing about a GPU's, so it has no --benchmark");
  if (has_plugins()) throw Unavailable("a plugin brings its own CUDA runtime, so it cannot run on the emulator");
  if (is_emulated_build()) return;

  Words command{companion_file(kEmulatedBuild)};
  command.insert(command.end(), arguments.begin(), arguments.end());
  emulator::Request request{.settings = options.emulator.settings()};
  // The built-in kernels run only on a card that is as new as the one that they were compiled for.
  if (!options.emulator.architecture)
    request.settings.architecture = std::max(request.settings.architecture, KERNELSCOPE_OLDEST_ARCHITECTURE);
  request.settings.timeout_seconds = 0;
  request.put_in_environment();
  become(command);
}

}  // namespace kernelscope
