// Emulated work on a thread of its own, so that a window need not wait for a kernel that is slow or never ends.
#pragma once

#include <chrono>
#include <functional>
#include <future>

#include "app/live/module.h"

namespace kernelscope::live {

class BackgroundWork {
 public:
  using Milliseconds = std::chrono::duration<double, std::milli>;

  /// Nothing else may use the module until the work has finished, or this object has gone.
  BackgroundWork(Module& module, std::function<void()> work)
      : module_(&module), result_(std::async(std::launch::async, [this, work = std::move(work)] {
          work();
          return age();
        })) {}

  /// Cancels the work if it has not finished.
  ~BackgroundWork() {
    module_->set_cancelled(true);
    if (result_.valid()) result_.wait();
    module_->set_cancelled(false);
  }
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;

  [[nodiscard]] Milliseconds age() const { return std::chrono::steady_clock::now() - start_; }
  [[nodiscard]] bool finishes_within(Milliseconds limit) const {
    return result_.wait_for(limit) == std::future_status::ready;
  }
  /// Returns how long the work took, or throws what it threw. Call it once.
  Milliseconds finish() { return result_.get(); }

 private:
  Module* module_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::future<Milliseconds> result_;
};

}  // namespace kernelscope::live
