// What --benchmark times.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/core/checks.h"
#include "app/core/frame.h"
#include "app/core/parameters.h"

namespace kernelscope {

/// Other work to time in the same way, such as a copy of the same bytes.
struct Baseline {
  std::string name;
  std::function<void()> run;
};

/// A fact about a case besides its time.
struct Figure {
  std::string key;  // snake_case
  double value;
};

/// The memory traffic and instructions that one run needs, for comparing its time with the device's peak rates.
struct Demand {
  double bytes = 0;  // the bytes that must be read or written
  /// The instructions executed in the tuned GPU kernel's inner loop, summed over all threads.
  double operations = 0;
  bool is_fp64 = false;
};

class Workload {
 public:
  Workload() = default;
  virtual ~Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;

  /// Launches the work once, without waiting for it.
  virtual void run(Kernel kernel) = 0;
  /// Fills the output with invalid values, runs the work and compares the result with the reference. A workload that
  /// adds no check is reported as "not checked".
  virtual void verify(Kernel kernel, Checks& checks) = 0;
  /// Comes before each timed run, and is not timed.
  virtual void rewind() {}
  /// How much work one run does.
  [[nodiscard]] virtual Work work() const = 0;
  virtual std::vector<Baseline> baselines() { return {}; }
  /// Return true if some of the work is not on the CUDA stream, where CUDA events could time it. run() must then wait
  /// for the work to finish.
  [[nodiscard]] virtual bool is_timed_by_wall_clock() const { return false; }
  /// Whether the simple kernel is other code than the tuned one, and so a baseline for it.
  [[nodiscard]] virtual bool has_simple_kernel() const { return true; }
  /// Extra figures to report. This is called after verify().
  [[nodiscard]] virtual std::vector<Figure> figures() const { return {}; }
  /// This is called after verify() and the timed runs.
  [[nodiscard]] virtual Demand demand() const { return {}; }
};

/// A Workload in a few lines. The functions share their arrays through captured shared pointers.
struct WorkloadSpec {
  Work work;
  std::function<void(Kernel)> run;
  /// Overwrites the output before the run that is checked, so that a kernel cannot pass by writing nothing.
  std::function<void()> poison{};
  /// Compares the output with the reference, after a run.
  std::function<void(Kernel, Checks&)> check;
  std::function<Demand()> demand{};
  std::function<std::vector<Baseline>()> baselines{};
  bool has_simple_kernel = true;
  std::function<void()> rewind{};
};

std::unique_ptr<Workload> workload_of(WorkloadSpec spec);

/// A named workload, built only if it is chosen.
struct Case {
  std::string name;  // "demo/what"
  /// If this is empty, the host applies the `settings` and times whole steps.
  std::function<std::unique_ptr<Workload>()> build{};
  std::vector<Setting> settings{};
};

/// Whether the build has CUB's algorithms, to time as baselines.
#ifdef KERNELSCOPE_CUB
inline constexpr bool kBuiltWithCub = true;
#else
inline constexpr bool kBuiltWithCub = false;
#endif

}  // namespace kernelscope
