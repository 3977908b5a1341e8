// Compiles one program, runs it on the emulator, and says how that has ended.
#pragma once

#include "app/check/nvcc.h"
#include "app/core/json.h"

namespace kernelscope::check {

/// The exit status, stdout and stderr of the user's program.
struct ProgramOutput {
  int status = 0;  // for a program that has never run, the status of `check`
  std::string out{};
  std::string err{};
};

struct ProgramRun {
  Outcome outcome{};
  ProgramOutput output{};

  [[nodiscard]] Json json() const;
};

/// What is the same for every program of a command.
struct Environment {
  explicit Environment(const Options& options);

  emulator::Settings settings;
  Toolchain toolchain;
};

/// Whatever is wrong with the program or its files is reported in the outcome, not thrown. Several threads may call
/// this at once. If the user interrupts the program, its findings so far are printed.
ProgramRun compile_and_run(const Options& options, const Environment& environment);

}  // namespace kernelscope::check
