// Each kernel's time and resources, and its time before the last edit.
#pragma once

#include <deque>

#include "app/core/readouts.h"
#include "app/live/program.h"
#include "kernels/runtime/timer.h"

namespace kernelscope::live {

class KernelTimes {
 public:
  /// The timer for the launch with index `number` within a frame.
  Timer& timer(Device device, std::size_t number);
  /// Records the times. Call it once the program's launches have finished; each must have run between its timer's
  /// start() and stop().
  void collect(const Program& program);
  /// Keeps the current times as the "before the edit" times, and starts measuring again.
  void start_after_edit();

  void add_to(Readouts& readouts) const;

 private:
  struct Kernel {
    std::string name;
    std::deque<double> recent_ms;  // each entry is the total of its launches in one frame
    std::optional<Resources> resources;
    std::pair<Word, unsigned> shape;  // the thread count and shared memory that `resources` is for

    [[nodiscard]] double median_ms() const;
  };

  std::vector<Timer> timers_;
  std::vector<Kernel> kernels_;  // in the order of their first launch
  std::map<std::string, double> before_edit_ms_;
};

}  // namespace kernelscope::live
