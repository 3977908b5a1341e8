// Lets a frame's kernels run once more, unguarded, on exactly the inputs that they have just passed with guarded. That
// run gives their true times, and its results are thrown away.
#pragma once

#include "app/live/program.h"

namespace kernelscope::live {

class Replay {
 public:
  /// Copies all the memory that the planned kernels could change. Returns false if it cannot; they must then not run
  /// unguarded.
  bool save_inputs(Device device, Program& program, std::span<std::byte> canvas);
  /// Restores the saved inputs.
  void rewind();
  /// Calls `launch` on the saved inputs, and then restores the guarded run's results. That run must have passed.
  void run_again(Program& program, const std::function<void()>& launch);

 private:
  enum class Direction : std::uint8_t { kSave, kRestore };

  void copy(Direction direction, std::size_t offset);

  std::vector<std::span<std::byte>> written_;
  std::size_t bytes_ = 0;     // of them all, with padding
  Buffer<std::byte> copies_;  // the inputs, and then the results
};

}  // namespace kernelscope::live
