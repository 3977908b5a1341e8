// Each kernel's time and resources, and its time before the last edit.
#pragma once

#include <deque>

#include "app/core/readouts.h"
#include "app/live/program.h"
#include "kernels/runtime/timer.h"

namespace kernelscope::live {

class KernelTimes {
 public:
  /// For a frame's launch `number`.
  Timer& timer(Device device, std::size_t number);
  /// After the program's launches, each between its timer's start and stop, have ended.
  void collect(const Program& program);
  /// The present times become those before the edit.
  void start_anew();

  void add_to(Readouts& readouts) const;

 private:
  struct Kernel {
    std::string name;
    std::deque<double> recent_ms;  // of all its launches in a frame
    std::optional<Resources> resources;
    std::pair<Word, unsigned> shape;  // the threads and shared memory that those are for

    [[nodiscard]] double median_ms() const;
  };

  std::vector<Timer> timers_;
  std::vector<Kernel> kernels_;  // in the order of their first launch
  std::map<std::string, double> before_edit_ms_;
};

}  // namespace kernelscope::live
