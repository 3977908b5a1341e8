#include <fmt/core.h>

#include "app/check/check.h"
#include "app/demos/demo_table.h"
#include "app/modes/live_findings.h"
#include "app/modes/modes.h"
#include "app/os/inputs.h"
#include "app/report/report_files.h"

namespace kernelscope {
namespace {

ExitStatus run_mode(Options options) {
  set_debug_mode(options.debug);
  const std::span<const DemoInfo> demos =
      options.setup.demo.empty() ? all_demos() : std::span(&find_demo(options.setup.demo), 1);
  switch (options.mode) {
    case Mode::kHelp: return run_help(options);
    case Mode::kVersion: fmt::print("kernelscope {}\n", KERNELSCOPE_VERSION); return kSuccess;
    case Mode::kList: return run_list(options, demos);
    case Mode::kInfo: return run_info(options);
    case Mode::kAutotest: return run_autotest(options, demos);
    case Mode::kBenchmark: return run_benchmark(options, demos);
    case Mode::kSweep: return run_sweep(options);
    case Mode::kGallery: return run_gallery(options, demos);
    default: break;
  }
  options.setup.demo = demos.front().name;
  if (options.mode == Mode::kWindow) return run_window(options);
  return is_batch(options) ? run_batch(options) : run_capture(options);
}

}  // namespace

ExitStatus run_program(std::span<const char* const> arguments) {
  return run_reporting_errors([&] {
    if (!arguments.empty() && arguments[0] == std::string_view("check")) return check::run(arguments.subspan(1));
    protect_inputs();
    Options options = parse_options(arguments);
    if (options.machine.processor == MachineRequest::Processor::kEmulator) move_to_emulator(options, arguments);
    emulator_options() = options.emulator;
    if (options.mode != Mode::kSweep) require_report_file(options.report);
    try {
      return options.watch ? run_watch(options, arguments) : run_mode(options);
    } catch (const InputError& error) {
      report_compile_error(options, error);
      throw;
    }
  });
}

}  // namespace kernelscope
