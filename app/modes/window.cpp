#include "app/gl/window.h"
#include "app/demos/demo_table.h"
#include "app/gl/headless_context.h"
#include "app/modes/modes.h"
#include "app/os/signals.h"
#include "app/serve/browsers.h"
#include "app/window/window_loop.h"

namespace kernelscope {
namespace {

ExitStatus run_in(FrontEnd& window, const Options& options) {
  WindowLoop loop(options, window);
  loop.run();
  return options.frames && loop.has_shown_error() ? kFailed : kSuccess;
}

}  // namespace

ExitStatus run_window(const Options& options) {
  try {
    const Device device = requested_device(options.machine);
    if (!options.serve_port) {
      Window window(options.size_or_default());
      return run_in(window, options);
    }
    const std::unique_ptr<GlContext> context =
        open_headless_context(device.is_gpu() ? std::optional(device.info().ordinal) : std::nullopt);
    serve::Browsers browsers(*context, *options.serve_port, options.serve_hosts);
    expect_signal_to_stop();
    return run_in(browsers, options);
  } catch (const Unavailable&) {
    // A bad file matters more than a missing display or device, and this reports one.
    const DemoInstance opened(find_demo(options.setup.demo), options.setup, Device::cpu(), Sizes::kToSuitDevice);
    throw;
  }
}

}  // namespace kernelscope
