#include "app/check/check.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "app/check/program_cache.h"
#include "app/core/console.h"
#include "app/core/rerun.h"
#include "app/os/file.h"
#include "app/os/signals.h"
#include "app/os/toolkit.h"
#include "app/report/json.h"
#include "emulator/report.h"

namespace kernelscope::check {
namespace {

constexpr int kKilled = 128;  // plus the signal's number, as a shell reports it

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
  emulator::Report report;
};

Outcome run_program(const CachedProgram& program, const Options& options, const emulator::Settings& settings,
                    const std::filesystem::path& runtime) {
  const ScratchFolder scratch;
  const std::filesystem::path report = scratch.path() / "report";
  write_file(report, "\n");
  emulator::Request{settings, report, settings.checks ? program.unoptimized_folder : ""}.put_in_environment();
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  const std::string folder = runtime.parent_path();
  setenv("LD_LIBRARY_PATH", (libraries != nullptr && *libraries != 0 ? folder + ":" + libraries : folder).c_str(), 1);
  // A library that found a real GPU would hand it the emulator's addresses.
  setenv("CUDA_VISIBLE_DEVICES", "", 1);

  Words command{program.file};
  command.insert(command.end(), options.program_arguments.begin(), options.program_arguments.end());
  Subprocess process(command, options.json ? Subprocess::Output::kKeptWithOurInput : Subprocess::Output::kPassedOn);
  const AtStop stop([&] {
    process.terminate();
    scratch.remove();
  });
  const int status = process.wait();
  wait_if_stopping();
  return {status, process.out(), process.err(), emulator::Report::read(FileBytes(report, 64 * kGibibyte).view())};
}

Json json_of(const Outcome& outcome) {
  Json document{{"status", outcome.status}, {"stdout", outcome.out}, {"stderr", outcome.err}};
  add_results(document, outcome.report.results);
  return document;
}

void explain(const Outcome& outcome) {
  const int signal = outcome.status - kKilled;
  if (signal == SIGSEGV || signal == SIGBUS) {
    say("the program's host code crashed; a usual cause is using a pointer from cudaMalloc outside a kernel");
  } else if (signal > 0 && signal <= SIGSYS) {
    say(fmt::format("the program ended with status {} ({})", outcome.status, strsignal(signal)));
  } else if (outcome.status != 0) {
    say(fmt::format("the program returned {}", outcome.status));
  }
  const std::size_t count = outcome.report.results.findings.size();
  if (count > 0) say(fmt::format("{} finding{}", count, count == 1 ? "" : "s"));
}

}  // namespace

ExitStatus run(std::span<const char* const> arguments) {
  const std::optional<Options> options = parse_options(arguments);
  if (!options) return kFine;
  if (options->watch) {
    Words again{"check"};
    again.insert(again.end(), arguments.begin(), arguments.end());
    rerun_at_each_save(again, options->files);
  }
  const emulator::Settings settings = options->emulator.settings();
  const Toolchain toolchain{find_nvcc(), companion_file("libkernelscope_cudart.so"), settings.architecture};
  CachedProgram program;
  try {
    program = compiled_program(*options, toolchain);
  } catch (const CompileFailure& failure) {
    std::cerr << failure.log;
    throw;
  }
  std::cerr << program.warnings;

  const Outcome outcome = run_program(program, *options, settings, toolchain.runtime);
  if (options->json) fmt::print("{}", text_of(json_of(outcome)));
  if (outcome.report.unsupported) {
    say(*outcome.report.unsupported);
    return kUnavailable;
  }
  for (const emulator::Finding& finding : outcome.report.results.findings) std::cerr << finding.text() << '\n';
  explain(outcome);
  return outcome.status == 0 && outcome.report.results.findings.empty() ? kFine : kFailed;
}

}  // namespace kernelscope::check
