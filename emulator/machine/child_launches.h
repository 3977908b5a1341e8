// Launches that a kernel makes. CUDA promises only that they end before their parent counts as ended, so here they
// start once all the parent's threads are done.
#pragma once

#include <mutex>

#include "emulator/machine/launch.h"

namespace kernelscope::emulator {

/// Any thread may call these.
class ChildLaunches {
 public:
  /// A launch takes two calls. This one returns the buffer that the kernel then writes the arguments into.
  Word prepare(Machine& machine, ChildLaunch child, int lane);
  void submit(Machine& machine, Word buffer, bool is_tail, int lane);
  /// In the order in which they have to run.
  std::vector<ChildLaunch> take();

 private:
  std::mutex mutex_;
  std::map<Word, ChildLaunch> prepared_;  // by their buffers
  std::vector<ChildLaunch> submitted_;
};

}  // namespace kernelscope::emulator
