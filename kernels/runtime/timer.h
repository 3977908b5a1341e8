#pragma once

#include <chrono>
#include <memory>

#include "kernels/runtime/device.h"

struct CUevent_st;

namespace kernelscope {

/// Times the work given to a device between start() and stop(): by CUDA events on a GPU, by the clock on the CPU.
class Timer {
 public:
  explicit Timer(Device device);

  void start() { mark(start_); }
  void stop() { mark(stop_); }
  /// Waits for that work to end.
  [[nodiscard]] double milliseconds() const;

 private:
  struct DestroyEvent {
    void operator()(CUevent_st* event) const noexcept;
  };
  struct Mark {
    std::unique_ptr<CUevent_st, DestroyEvent> event;
    std::chrono::steady_clock::time_point time;
  };

  static void mark(Mark& mark);

  Mark start_;
  Mark stop_;
};

}  // namespace kernelscope
