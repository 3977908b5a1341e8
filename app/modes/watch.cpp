#include "app/core/rerun.h"
#include "app/modes/modes.h"

namespace kernelscope {

ExitStatus run_watch(const Options& options, std::span<const char* const> arguments) {
  if (options.setup.files.empty() || !options.is_live) {
    throw InputError("--watch needs 'kernelscope live --file=F.cu'");
  }
  if (options.mode == Mode::kWindow) {
    throw InputError("--watch is for a headless run, such as --output or --benchmark; the window reloads by itself");
  }
  rerun_at_each_save({arguments.begin(), arguments.end()}, options.setup.files, options.setup.kernel.input);
}

}  // namespace kernelscope
