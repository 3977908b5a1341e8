// Each mode returns the exit status, or throws.
#pragma once

#include <span>

#include "app/cli/options.h"
#include "app/core/demo.h"
#include "app/core/exit_status.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

ExitStatus run_window(const Options& options);
/// --screenshot, --record, --output, --expect, --save-preset, and a demo's --json.
ExitStatus run_capture(Options options);
/// Whether a capture is of several files, or into a folder.
bool is_batch(const Options& options);
ExitStatus run_batch(Options options);
ExitStatus run_gallery(const Options& options, std::span<const DemoInfo> demos);
ExitStatus run_autotest(const Options& options, std::span<const DemoInfo> demos);
ExitStatus run_benchmark(const Options& options, std::span<const DemoInfo> demos);
ExitStatus run_sweep(Options options);
/// Runs the program with the other `arguments`, and again at each save, until it is interrupted.
ExitStatus run_watch(const Options& options, std::span<const char* const> arguments);
ExitStatus run_info(const Options& options);
ExitStatus run_list(const Options& options, std::span<const DemoInfo> demos);
ExitStatus run_help(const Options& options);

/// For --device=emulator: starts the copy of the program that is linked to the emulator, unless this is that copy.
void move_to_emulator(Options& options, std::span<const char* const> arguments);

/// Reads the command line, runs its mode, and turns any error into one line and a status.
ExitStatus run_program(std::span<const char* const> arguments);

}  // namespace kernelscope
