// How one run of a program or a live file has ended.
#pragma once

#include <optional>
#include <span>

#include "app/core/exit_status.h"
#include "app/core/inspection.h"

namespace kernelscope {

struct Outcome {
  enum class Result : std::uint8_t {
    kPassed,
    kFindings,
    kFailed,  // a program has returned an error, or a result differs from its reference
    kCrashed,
    kStopped,  // at a limit on its time, output or memory
    kCompileError,
    kRefused,  // as bad input
    kUnsupported,
  };

  Result result = Result::kPassed;
  std::string message{};  // one line that explains the result; findings need none
  Inspection inspection{};
  std::optional<double> gpu_ms{};  // measured on a real GPU, and never on the emulator

  [[nodiscard]] const char* result_name() const;
  [[nodiscard]] ExitStatus exit_status() const;
  /// For a table: the kinds of findings with their lines, and the message.
  [[nodiscard]] std::string summary() const;
  /// One line on stderr, so that the user sees how far a long command has come.
  void announce(const std::string& label) const;
};

/// The status that all of them have, or else kFailed.
ExitStatus common_status(std::span<const Outcome> outcomes);

}  // namespace kernelscope
