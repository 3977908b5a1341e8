#include <thread>

#include "app/core/console.h"
#include "app/core/demo_instance.h"
#include "app/demos/demo_table.h"
#include "app/modes/modes.h"
#include "app/os/source_watch.h"
#include "app/os/subprocess.h"

namespace kernelscope {

ExitStatus run_watch(const Options& options, std::span<const char* const> arguments) {
  if (options.setup.files.empty() || !DemoInstance(find_demo(options.setup.demo)).has_source()) {
    throw InputError("--watch needs 'kernelscope live --file=F.cu'");
  }
  if (options.mode == Mode::kWindow) {
    throw InputError("--watch is for a headless run, such as --output or --benchmark; the window reloads by itself");
  }
  // Each run is a process of its own, since CUDA cannot recover from a kernel's fault.
  Words command{own_program()};
  std::ranges::copy_if(arguments, std::back_inserter(command), [](std::string_view word) { return word != "--watch"; });
  for (;;) {
    SourceWatch watch(options.setup.files.front());
    if (!options.setup.kernel.input.empty()) watch.add(options.setup.kernel.input);
    const int status = Subprocess(command, Subprocess::Output::kPassedOn).wait();
    say("status " + std::to_string(status) + "; waiting for a save, or Ctrl-C");
    while (!watch.has_changed()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace kernelscope
