// Dynamic parallelism: the launches that a kernel itself makes. CUDA promises only that a child grid ends before its
// parent counts as complete, so here the children start once all the parent's threads are done.
#pragma once

#include <mutex>

#include "emulator/machine/launch.h"

namespace kernelscope::emulator {

/// The methods are thread-safe, since blocks run on several of the host's threads.
class ChildLaunches {
 public:
  /// A launch from a kernel takes two calls. prepare() returns a buffer, the kernel writes the arguments into it, and
  /// submit() then queues the launch.
  Word prepare(Machine& machine, ChildLaunch child, int lane);
  void submit(Machine& machine, Word buffer, bool is_tail, int lane);
  /// Removes the queued launches and returns them in the order in which they have to run.
  std::vector<ChildLaunch> take();

 private:
  std::mutex mutex_;
  std::map<Word, ChildLaunch> prepared_;  // by their buffers
  std::vector<ChildLaunch> submitted_;
};

}  // namespace kernelscope::emulator
