// The entry point of the analysis. It runs launches with every check on: for data races, uninitialized values and
// divergent barriers. It also collects the counters.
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

  /// Runs a launch as emulator::run does, and adds its findings and counters to the results. A Fault is thrown to the
  /// caller, and is not added.
  ///
  /// The optimizer may remove a mistake along with the code that has it: a read of an array that nothing writes, or a
  /// write past the end of a local array. So for a kernel's first few launches, `unoptimized` is asked for the same
  /// source compiled with -G. The first and the last block of that version are run beforehand, and their writes are
  /// undone. `unoptimized` may return null.
  void run(const Kernel& kernel, const Launch& launch, const std::function<Program*()>& unoptimized = {});
  /// Chooses a sample of the blocks, as a filter for Launch::includes. Together they run about `instructions` warp
  /// instructions, judging by a trial run of block 0. The sample has a few neighbouring blocks at each end of the grid,
  /// at the start of its second row and in its middle. The function is empty if all the blocks fit into that budget, or
  /// if the launch cannot be run in parts.
  std::function<bool(Word)> sample_of(const Kernel& kernel, Launch launch, Word instructions);
  /// Returns the results that have been collected since the last call.
  Results take_results() { return std::exchange(results_, {}); }
  /// Which bytes of global memory are uninitialized. Whoever allocates, fills or copies memory has to keep this up to
  /// date.
  [[nodiscard]] UnwrittenMemory& unwritten() const { return *unwritten_; }

 private:
  struct KernelHistory;
  class Attempt;

  KernelHistory& history_of(const Kernel& kernel, bool is_optimized);
  void add_findings(const std::vector<Finding>& findings, KernelHistory& history);
  std::vector<ChildLaunch> run_checked(const Kernel& kernel, const Launch& launch, Time start);
  std::vector<Finding> try_unoptimized(const Kernel& kernel, Launch launch, Program& program);

  Machine* machine_;
  std::unique_ptr<UnwrittenMemory> unwritten_;
  std::map<const Kernel*, std::unique_ptr<KernelHistory>> kernels_;
  Results results_;
};

/// A profile with the launch's sizes and occupancy, but no counters yet.
KernelProfile profile_of(const Card& card, const Kernel& kernel, const Launch& launch);

}  // namespace kernelscope::emulator
