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

}  // namespace kernelscope
