// Checks a live file on an emulator of its own, beside whichever device draws its frames.
#pragma once

#include <atomic>
#include <future>

#include "app/live/program.h"
#include "app/live/source_parameters.h"

namespace kernelscope::live {

/// One run of the checks, on its own thread. It starts from the first frame, and runs a second if the file has state,
/// because the first often only sets that up.
class Checker {
 public:
  struct Job {
    std::shared_ptr<const Binary> binary;
    Checking checking;
    SourceParameters parameters;
    std::function<void(PlanInputs&)> describe_input;
    PlanInputs inputs;
    int frames = 2;  // at most
    std::chrono::duration<double> time_limit;
  };

  explicit Checker(Job job);
  /// Cancels the run, and waits for its thread.
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  [[nodiscard]] bool finishes_within(std::chrono::duration<double> time) const {
    return done_.wait_for(time) == std::future_status::ready;
  }
  /// Returns all the results so far, or nothing if they have not changed since the last call.
  std::optional<emulator::Results> new_results();

 private:
  void run(Job& job);
  /// Returns false if it has run out of time.
  bool run_frame(Program& program, std::span<std::byte> canvas);

  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;
  emulator::Results results_;
  bool has_new_results_ = false;
  std::future<void> done_;
  std::future<void> timer_;
};

}  // namespace kernelscope::live
