// Finds barrier divergence: a __syncthreads() or a warp-level operation that only some of its threads reach.
//
// A thread that returns early is not a mistake, since nobody waits for a thread that has exited. It is a mistake if the
// thread bypasses the barrier and continues with the code after it, or waits at a different barrier.
#pragma once

#include "emulator/analysis/facts.h"
#include "emulator/analysis/finding_log.h"

namespace kernelscope::emulator {

class Barriers {
 public:
  Barriers(const Block& block, const KernelFacts& facts, FindingLog& log)
      : block_(&block), facts_(&facts), log_(&log), reconverged_(block.warps().size() * facts.reconvergence_points) {}

  void start_block();
  /// Notes that `lanes` have reached the reconvergence point with that number.
  void reconverge(const Warp& warp, int number, Mask lanes) {
    reconverged_[(number * block_->warps().size()) + warp.index()] |= lanes;
  }
  void synchronize(const Warp& warp, const Op& op, Mask lanes, Mask present);
  void arrive(const Warp& warp, const Op& op, Mask lanes, unsigned barrier);
  void open(unsigned barrier);
  void deadlock();

 private:
  struct Arrival {
    const Warp* warp = nullptr;
    const Op* op = nullptr;
    Mask lanes = 0;
  };

  /// The lanes of that warp that have bypassed `op`: they have already reached its reconvergence point.
  [[nodiscard]] Mask skipped(const Op& op, int warp) const;
  void report_absent(const Warp& warp, const Op& op, Mask lanes, Mask absent);

  const Block* block_;
  const KernelFacts* facts_;
  FindingLog* log_;
  std::vector<Mask> reconverged_;  // for each reconvergence point and each warp, the lanes that have reached it
  Arrival first_;                  // the first arrival at the __syncthreads() that threads are now waiting at
};

}  // namespace kernelscope::emulator
