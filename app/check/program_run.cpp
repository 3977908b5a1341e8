#include "app/check/program_run.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <iostream>
#include <mutex>

#include "app/check/host_lines.h"
#include "app/os/file.h"
#include "app/os/signals.h"
#include "app/os/toolkit.h"
#include "app/report/diagnostics.h"
#include "app/report/json.h"
#include "app/report/sources.h"
#include "app/report/text.h"
#include "emulator/report.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope::check {
namespace {

using Result = Outcome::Result;

constexpr int kSignalStatusBase = 128;  // plus the signal's number, as a shell reports it
constexpr std::size_t kMaxLogLines = 200;

/// 0 means no limit.
struct ProgramLimits {
  explicit ProgramLimits(const Options& options) {
    if (options.json) output_bytes = 256 * kMebibyte;
    if (options.has_many_programs()) {
      // An endless kernel has to reach its own limit first, since that gives its line.
      const double launch_seconds = options.emulator.timeout_seconds;
      seconds = launch_seconds > 0 ? (2 * launch_seconds) + 5 : 0;
      output_bytes = 16 * kMebibyte;
      memory_bytes = free_bytes(Device::cpu()) / 2;
    }
    seconds = options.time_limit.value_or(seconds);
  }

  double seconds = 0;
  std::size_t output_bytes = 0;
  std::size_t memory_bytes = 0;
};

Subprocess::Output streams_for(const Options& options) {
  if (options.has_many_programs()) return Subprocess::Output::kKeptWithInputFile;
  return options.json ? Subprocess::Output::kKeptWithOurInput : Subprocess::Output::kPassedOn;
}

Words variables_for(const CachedProgram& program, const Environment& environment, const std::filesystem::path& report) {
  const emulator::Settings& settings = environment.settings;
  const std::string_view others = environment_variable("LD_LIBRARY_PATH");
  return {emulator::Request{settings, report, settings.checks ? program.unoptimized_folder : ""}.variable(),
          fmt::format("LD_LIBRARY_PATH={}{}{}", environment.toolchain.runtime.parent_path().string(),
                      others.empty() ? "" : ":", others),
          // A library that found a real GPU would hand it the emulator's addresses.
          "CUDA_VISIBLE_DEVICES="};
}

/// Programs share the working folder, and those of one exercise may well write a file of the same name and read it
/// back. So they take turns, but a slow one does not keep the others waiting.
std::mutex& run_mutex() {
  static std::mutex turn;
  return turn;
}

/// Returns "" when the process ends, or a message as soon as it exceeds a limit.
std::string wait_within(const ProgramLimits& limits, Subprocess& process, std::unique_lock<std::mutex> turn) {
  constexpr double kMaxTurnSeconds = 2;
  constexpr double kPollSeconds = 0.01;
  const auto start = std::chrono::steady_clock::now();
  while (!process.ends_within(kPollSeconds)) {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds > kMaxTurnSeconds && turn) turn.unlock();
    if (limits.seconds > 0 && seconds > limits.seconds)
      return fmt::format("the program was still running after {:g} s; see --time-limit", limits.seconds);
    if (limits.output_bytes > 0 && process.output_bytes() > limits.output_bytes)
      return "the program printed more than " + format_bytes(limits.output_bytes);
    if (limits.memory_bytes > 0 && process.resident_bytes() > limits.memory_bytes)
      return "the program took more than half of the free memory";
  }
  return "";
}

void set_result_from_status(int status, Outcome& outcome) {
  const int signal = status - kSignalStatusBase;
  if (signal > 0 && signal <= SIGSYS) {
    outcome.result = Result::kCrashed;
    outcome.message =
        signal == SIGSEGV || signal == SIGBUS
            ? "the program's host code crashed; a usual cause is using a pointer from cudaMalloc outside a kernel"
            : fmt::format("the program ended with status {} ({})", status, strsignal(signal));
    return;
  }
  if (status != 0) {
    outcome.result = Result::kFailed;
    outcome.message = fmt::format("the program returned {}", status);
  }
  if (!outcome.inspection.results.findings.empty()) outcome.result = Result::kFindings;
}

void run_compiled(const CachedProgram& program, const Options& options, const Environment& environment,
                  ProgramRun& run) {
  const ScratchFolder scratch;
  const std::filesystem::path report_file = scratch.path() / "report";
  write_file(report_file, "\n");
  const auto read_report = [&] { return emulator::Report::read(FileBytes(report_file, 64 * kGibibyte).view()); };
  Words command{program.file};
  command.insert(command.end(), options.program_arguments.begin(), options.program_arguments.end());
  const ProgramLimits limits(options);
  const bool is_one_of_many = options.has_many_programs();

  std::unique_lock turn(run_mutex());
  wait_if_stopping();
  // A single program stays in our process group, since only the foreground group may read the terminal.
  Subprocess process(command, streams_for(options),
                     is_one_of_many ? Subprocess::Group::kItsOwn : Subprocess::Group::kOurs,
                     variables_for(program, environment, report_file));
  const AtStop stop([&, so_far = run.outcome.inspection]() mutable {
    is_one_of_many ? process.kill() : process.terminate();
    add_located(so_far, read_report().results, program);
    std::cerr << findings_text(so_far, coloring_of_stderr());
    scratch.remove();
  });
  const std::string exceeded_limit = wait_within(limits, process, std::move(turn));
  process.kill();  // and with it whatever it has left running
  run.output = {process.wait(), process.out(), process.err()};
  wait_if_stopping();

  const emulator::Report report = read_report();
  add_located(run.outcome.inspection, report.results, program);
  if (report.unsupported) throw Unavailable(with_real_folders(*report.unsupported, program.folder_links));
  set_result_from_status(run.output.status, run.outcome);
  if (exceeded_limit.empty()) return;
  run.outcome.result = Result::kStopped;
  run.outcome.message = exceeded_limit;
}

}  // namespace

Json ProgramRun::json() const {
  // The start of an endless output says as much as the whole.
  const std::size_t kept = outcome.result == Result::kStopped ? kMebibyte / 16 : std::string::npos;
  Json document{
      {"status", output.status}, {"stdout", output.out.substr(0, kept)}, {"stderr", output.err.substr(0, kept)}};
  add_outcome(document, outcome);
  return document;
}

Environment::Environment(const Options& options)
    : settings(options.emulator.settings()),
      toolchain{find_nvcc(), companion_file("libkernelscope_cudart.so"), settings.architecture} {}

ProgramRun compile_and_run(const Options& options, const Environment& environment) {
  ProgramRun run;
  Inspection& inspection = run.outcome.inspection;
  inspection.architecture = environment.settings.architecture;
  for (const std::filesystem::path& file : options.files)
    add_source(inspection, std::filesystem::absolute(file).lexically_normal());
  const auto take_log = [&](const std::string& log) {
    inspection.compiler_log = printed_text(log, kMaxLogLines);
    for (const Diagnostic& diagnostic : parse_compiler_log(inspection.compiler_log)) {
      if (!diagnostic.file.empty())
        add_source(inspection, std::filesystem::absolute(diagnostic.file).lexically_normal());
    }
    // A lone program may run for long, and its warnings are best seen before that.
    if (!options.has_many_programs()) std::cerr << inspection.compiler_log;
  };
  const auto end_as = [&](Result result, const std::exception& error) {
    run.outcome.result = result;
    run.outcome.message = error.what();
    run.output.status = run.outcome.exit_status();
  };
  try {
    const CachedProgram program = compiled_program(options, environment.toolchain);
    take_log(program.warnings);
    run_compiled(program, options, environment, run);
  } catch (const CompileFailure& failure) {
    wait_if_stopping();  // which kills the compiler
    take_log(failure.log);
    end_as(Result::kCompileError, failure);
  } catch (const InputError& error) {
    end_as(Result::kRefused, error);
  } catch (const Unavailable& error) {
    end_as(Result::kUnsupported, error);
  }
  return run;
}

}  // namespace kernelscope::check
