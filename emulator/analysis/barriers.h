// Finds barriers and warp operations that only some of their threads reach.
//
// A thread that returns early is no mistake: nobody waits for it. It is one if the thread goes round the barrier and
// carries on with the code after it, or waits at another.
#pragma once

#include "emulator/analysis/facts.h"
#include "emulator/analysis/finding_log.h"

namespace kernelscope::emulator {

class Barriers {
 public:
  Barriers(const Block& block, const KernelFacts& facts, FindingLog& log)
      : block_(&block), facts_(&facts), log_(&log), rejoined_(block.warps().size() * facts.rejoins) {}

  void start_block();
  void rejoin(const Warp& warp, int number, Mask lanes) {
    rejoined_[(number * block_->warps().size()) + warp.index()] |= lanes;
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

  [[nodiscard]] Mask skipped(const Op& op, int warp) const;
  void report_absent(const Warp& warp, const Op& op, Mask lanes, Mask absent);

  const Block* block_;
  const KernelFacts* facts_;
  FindingLog* log_;
  std::vector<Mask> rejoined_;  // for each such place and each warp, the lanes that have come to it
  Arrival first_;               // at the __syncthreads that has not opened yet
};

}  // namespace kernelscope::emulator
