// Times each kernel of a frame by its name.
#pragma once

#include <string>
#include <vector>

#include "kernels/runtime/timer.h"

namespace kernelscope {

struct KernelTime {
  std::string name;
  double milliseconds = 0;  // of all its launches together
  int launches = 0;
};

/// While it lives, it times every NamedLaunch of this thread. On a GPU that takes two CUDA events for each launch,
/// which slows short kernels, so use one for a sample of the frames only.
class LaunchLog {
 public:
  explicit LaunchLog(Device device);
  ~LaunchLog();
  LaunchLog(const LaunchLog&) = delete;
  LaunchLog& operator=(const LaunchLog&) = delete;

  /// In the order of each kernel's first launch. Waits for the launches to end.
  [[nodiscard]] std::vector<KernelTime> totals() const;

 private:
  friend class NamedLaunch;

  struct Entry {
    std::string name;
    Timer timer;
  };

  Device device_;
  LaunchLog* outer_;
  std::vector<Entry> entries_;
};

}  // namespace kernelscope
