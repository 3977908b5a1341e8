// CUDA cannot recover from a kernel's fault inside a process, and the driver can hang if such a process calls exec.
// So the window runs in a child. Its parent never touches the GPU, and starts the program again once the child is gone.
#pragma once

#include <optional>

#include "app/core/runner.h"
#include "app/io/scratch.h"
#include "app/modes/modes.h"

namespace kernelscope {

class Restarter {
 public:
  /// Call it before any thread or use of CUDA. It returns nothing in the child, and the child's status in the parent.
  [[nodiscard]] std::optional<ExitStatus> split() const;

  /// In the child, which must then end. The next window has the same settings, shows `fault` and waits for a save.
  void ask_for_restart(const Runner& runner, const Options& options, Size window, const std::string& fault) const;

 private:
  ScratchFile request_;  // the arguments, each ended by a null
};

}  // namespace kernelscope
