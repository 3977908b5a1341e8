// Keeps the Inspection of a live file up to date, and decides how its frames are checked.
//
// In a headless run on the emulator, the frames themselves are checked. Otherwise a Checker runs a sample of the
// blocks. In a window it does so in the background, after each save and each change of a parameter. In a headless run
// it does so before the GPU runs the frames.
#pragma once

#include "app/core/frame.h"
#include "app/core/inspection.h"
#include "app/live/checker.h"
#include "app/live/input.h"

namespace kernelscope::live {

class Inspector {
 public:
  Inspector(Device device, KernelOptions options) : device_(device), options_(std::move(options)) {}

  /// Call it after each compilation. `binary` is null if that has failed.
  void show(const Source& source, std::string compiler_log, std::shared_ptr<const Binary> binary);
  /// Call it before each frame is planned. In a headless run it throws CaughtFault for what would stop a kernel.
  void before_frame(const Frame& frame, const PlanInputs& inputs, const SourceParameters& parameters, Program& program);
  /// Checks all the blocks, and adds the verdict. A window waits only briefly, and shows the rest when it comes.
  void verify(const Frame& frame, Checks& checks);
  /// Takes in whatever has been found since the last call.
  void update();
  [[nodiscard]] std::shared_ptr<const Inspection> inspection() const { return inspection_; }

 private:
  enum class Coverage : std::uint8_t { kSample, kAll };

  Checking checking(Coverage coverage);
  void start_checker(const Frame& frame, Coverage coverage);
  void wait_for_checker(std::chrono::duration<double> longest);
  void publish(bool is_checking);

  Device device_;
  KernelOptions options_;
  Source source_;
  std::shared_ptr<const Binary> binary_;
  std::shared_future<std::string> unoptimized_;
  std::unique_ptr<Input> input_;                // on the host; only the checker uses it
  std::optional<SourceParameters> parameters_;  // of the latest frame
  PlanInputs inputs_{};
  int frames_ = 0;
  bool is_stale_ = false;  // whether the checker has yet to start for those parameters
  emulator::Results checker_results_;
  std::mutex mutex_;  // for the next two; a window's frames are emulated on another thread
  emulator::Results frame_results_;
  bool has_new_results_ = false;
  std::shared_ptr<const Inspection> inspection_;
  std::unique_ptr<Checker> checker_;  // last, so that it stops before anything that it uses goes
};

}  // namespace kernelscope::live
