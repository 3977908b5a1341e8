// Solves a Problem in short launches. A "stop" is a time that all models reach together, so that they can be inspected.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/ode/problem.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope::ode {

/// The models' states on the device, in either precision.
struct States {
  std::byte* rows = nullptr;
  Precision precision = Precision::kFp32;
  int count = 0;
  int size = 0;  // components; the rows of StepBatch::rows follow theirs

  [[nodiscard]] KS_HOST_DEVICE double at(int row, int model) const {
    const std::size_t index = (static_cast<std::size_t>(row) * count) + model;
    return precision == Precision::kFp32 ? reinterpret_cast<float*>(rows)[index]
                                         : reinterpret_cast<double*>(rows)[index];
  }
};

enum class Fate : std::uint8_t { kSound, kDiverged, kStalled };

/// One model, on the host.
struct Outcome {
  Fate fate = Fate::kSound;
  double time = 0;
  std::array<double, kMaxComponents> state{};
};

struct Census {
  unsigned long long diverged = 0;  // its state became infinite or NaN
  unsigned long long stalled = 0;   // its step underflowed, or it ran out of steps
  unsigned long long attempts = 0;  // adaptive steps, taken or not
};

class Ensemble {
 public:
  /// The stops are evenly spaced, and there are fewer if the steps are. Throws InputError for too many steps.
  Ensemble(Device device, const Problem& problem, int stops = 1);

  void restart();
  /// Makes one launch, towards the next stop. Work is counted in models taken through the whole duration: it does
  /// about `models` if it can, and returns how much it did.
  double advance(Kernel kernel, double models);
  void finish(Kernel kernel);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] int stops() const { return stops_; }
  [[nodiscard]] int stops_done() const { return stops_done_; }
  [[nodiscard]] bool is_done() const { return stops_done_ == stops_; }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] const States& states() const { return states_; }

  // These wait for the device.
  [[nodiscard]] Census census() const;
  [[nodiscard]] std::vector<Outcome> outcomes(std::span<const int> models) const;

 private:
  [[nodiscard]] std::int64_t batch_end() const;

  Problem problem_;
  std::vector<double> start_;
  std::int64_t ticks_;  // the duration in fixed steps or, if adaptive, in stops
  int stops_;
  Buffer<std::byte> rows_;
  Buffer<int> attempts_;
  Buffer<int> is_anyone_behind_;
  States states_;
  int stops_done_ = 0;
  std::int64_t tick_ = 0;  // that all models have reached
  int models_ahead_ = 0;   // at the batch's end already
  int models_behind_ = 0;  // the size of the last launch, if some of its adaptive models need another
  LaunchSizer sizer_;
};

}  // namespace kernelscope::ode
