// Runs launches with every check on. This is the way into the checks.
#pragma once

#include "emulator/analysis/results.h"
#include "emulator/program.h"

namespace kernelscope::emulator {

class UnwrittenMemory;

class Analyzer {
 public:
  explicit Analyzer(Machine& machine);
  ~Analyzer();
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;

  /// As emulator::run, but adds to the results. A Fault is only thrown, and not added.
  ///
  /// The optimizer may remove a mistake along with the code that has it: a read of an array that nothing writes, or a
  /// write past the end of a local one. So `unoptimized` is asked for the same source compiled with -G, for a kernel's
  /// first few launches. Two blocks of that are run first, and then undone. It may return null.
  void run(const Kernel& kernel, const Launch& launch, const std::function<Program*()>& unoptimized = {});
  /// Picks blocks that together run about so many warp instructions, as the first block suggests: some neighbours at
  /// each end of the grid, in its second row and in its middle. The result is empty if all have to run, or can.
  std::function<bool(Word)> sample_of(const Kernel& kernel, Launch launch, Word instructions);
  /// Those since the last call.
  Results take_results() { return std::exchange(results_, {}); }
  /// Whoever allocates, fills and copies memory has to keep this up to date.
  [[nodiscard]] UnwrittenMemory& unwritten() const { return *unwritten_; }

 private:
  struct Known;
  class Attempt;

  Known& known_of(const Kernel& kernel, bool is_optimized);
  void add_findings(const std::vector<Finding>& findings, Known& known);
  std::vector<ChildLaunch> run_checked(const Kernel& kernel, const Launch& launch, Time start);
  std::vector<Finding> try_unoptimized(const Kernel& kernel, Launch launch, Program& program);

  Machine* machine_;
  std::unique_ptr<UnwrittenMemory> unwritten_;
  std::map<const Kernel*, std::unique_ptr<Known>> kernels_;
  Results results_;
};

/// A launch's shape, with no counters.
KernelProfile profile_of(const Card& card, const Kernel& kernel, const Launch& launch);

}  // namespace kernelscope::emulator
