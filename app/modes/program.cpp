#include <fmt/core.h>

#include <cstdio>
#include <new>

#include "app/core/console.h"
#include "app/demos/demo_table.h"
#include "app/modes/modes.h"
#include "app/os/inputs.h"
#include "app/os/signals.h"

namespace kernelscope {
namespace {

ExitStatus run_mode(Options options) {
  set_debug_mode(options.debug);
  const std::span<const DemoInfo> demos =
      options.setup.demo.empty() ? all_demos() : std::span(&find_demo(options.setup.demo), 1);
  switch (options.mode) {
    case Mode::kHelp: return run_help(options);
    case Mode::kVersion: fmt::print("kernelscope {}\n", KERNELSCOPE_VERSION); return kFine;
    case Mode::kList: return run_list(options, demos);
    case Mode::kInfo: return run_info(options);
    case Mode::kAutotest: return run_autotest(options, demos);
    case Mode::kBenchmark: return run_benchmark(options, demos);
    case Mode::kGallery: return run_gallery(options, demos);
    default: break;
  }
  options.setup.demo = demos.front().name;
  if (options.mode == Mode::kWindow) return run_window(options);
  return is_batch(options) ? run_batch(options) : run_capture(options);
}

}  // namespace

ExitStatus run_program(std::span<const char* const> arguments) {
  handle_signals();
  protect_inputs();
  try {
    const Options options = parse_options(arguments);
    const ExitStatus status = options.watch ? run_watch(options, arguments) : run_mode(options);
    flush_output();
    return status;
  } catch (const InputError& error) {
    say(error.what());
    return kBadInput;
  } catch (const Unavailable& error) {
    say(error.what());
    return kUnavailable;
  } catch (const std::bad_alloc&) {
    say("too little memory on the host; try smaller sizes");
    return kUnavailable;
  } catch (const std::system_error& error) {
    say(std::ferror(stdout) != 0 ? "cannot write to standard output: " + error.code().message() : error.what());
    return kFailed;
  } catch (const std::exception& error) {
    say(error.what());
    return kFailed;
  }
}

}  // namespace kernelscope
