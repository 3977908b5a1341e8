#include "app/demos/demo_table.h"
#include "app/modes/modes.h"
#include "app/window/window_loop.h"

namespace kernelscope {

ExitStatus run_window(const Options& options) {
  try {
    static_cast<void>(requested_device(options.machine));
    WindowLoop loop(options);
    loop.run();
    return options.frames && loop.has_shown_error() ? kFailed : kFine;
  } catch (const Unavailable&) {
    // A bad file matters more than a missing display or device, and this reports one.
    const DemoInstance opened(find_demo(options.setup.demo), options.setup, Device::cpu(), Sizes::kToSuitDevice);
    throw;
  }
}

}  // namespace kernelscope
