// What the checks find in a live file during a headless run. For any other demo, there is nothing.
#pragma once

#include "app/modes/headless.h"

namespace kernelscope {

class LiveFindings {
 public:
  /// Adds what the runner's source has found, and returns those findings.
  std::vector<emulator::Finding> take(Runner& runner);
  /// Runs `work`, and returns false if a finding has stopped it. Any other error is passed on.
  bool run_catching_faults(Runner& runner, const std::function<void()>& work);

  [[nodiscard]] const Inspection& inspection() const { return inspection_; }
  /// A race or an uninitialized read fails only --autotest, so that the picture of one can still be made.
  [[nodiscard]] bool has_fatal_finding() const;
  /// Prints them, writes --report, and adds them to `document`. `has_failed` is the mode's own verdict on the run.
  void finish(const Options& options, bool has_failed, Json& document) const;

 private:
  Inspection inspection_;
  std::shared_ptr<const Inspection> taken_;
};

/// Writes --report if `error` says that the live file does not compile.
void report_compile_error(const Options& options, const std::exception& error);

}  // namespace kernelscope
