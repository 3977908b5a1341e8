#pragma once

namespace kernelscope {

/// A named NVTX range, which Nsight shows on its timeline. It costs nothing unless a profiler is attached.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  ~TraceRange();  // NOLINT(performance-trivially-destructible): only without CUDA
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
};

class LaunchLog;

/// Put one around a kernel's launch, or around the CPU loop that does its work. It gives the work a name in Nsight and
/// in the window's list of kernel times.
class NamedLaunch {
 public:
  explicit NamedLaunch(const char* name);
  ~NamedLaunch();
  NamedLaunch(const NamedLaunch&) = delete;
  NamedLaunch& operator=(const NamedLaunch&) = delete;

 private:
  TraceRange range_;
  LaunchLog* log_;
};

}  // namespace kernelscope
