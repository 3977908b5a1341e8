// The performance counters of each instruction: how often it runs, for how many lanes, and how many memory transactions
// it needs.
#pragma once

#include "emulator/analysis/request.h"
#include "emulator/analysis/results.h"

namespace kernelscope::emulator {

class Counting {
 public:
  explicit Counting(const KernelFacts& facts)
      : facts_(&facts), tallies_(facts.instructions.size()), sites_(facts.sites.size()) {}

  void execute(int instruction, Mask active, Mask lanes) {
    Tally& tally = tallies_[instruction];
    ++tally.warps;
    if (lanes == kAllLanes) return;
    tally.inactive += kWarpSize - std::popcount(active);
    if (lanes == active) return;
    tally.predicated_off += std::popcount(active & ~lanes);
    tally.divergent += lanes != 0 ? 1 : 0;
  }
  /// If a warp's lanes access several arrays, this is called once for each array. Only the first part counts as a
  /// request.
  void count(const MemoryRequest& request, bool is_first_part, Word block);
  void add(const Counting& other);
  [[nodiscard]] std::vector<LineProfile> lines() const;

 private:
  struct Tally {
    Word warps = 0;
    Word inactive = 0;        // lanes that were on another path or had exited, summed over all executions
    Word predicated_off = 0;  // active lanes whose guard predicate was false, summed likewise
    Word divergent = 0;       // executions in which the predicate was true for only some active lanes
  };
  struct Example {
    Word block = ~Word{0};
    WarpAccess access{.ideal = 1};

    /// The request that wastes more transactions ranks higher. In a tie the lower block wins, so that the example is
    /// the same in every run.
    [[nodiscard]] auto rank() const { return std::pair(access.transactions - access.ideal, ~block); }
  };
  /// An instruction usually repeats its access pattern at other addresses, so the counts for the last pattern are
  /// cached.
  struct Pattern {
    Lanes<std::uint32_t> offsets{};  // from the lowest sector or word
    Mask lanes = 0;
    int transactions = 0;
    int ideal = 0;
  };
  struct InSpace {
    Traffic traffic;
    Pattern pattern;
    Example worst;
  };
  struct AtSite {
    std::array<std::unique_ptr<InSpace>, 2> spaces;  // global and shared
    Word local_requests = 0;
  };

  static void add_traffic(const Site& site, const AtSite& counted, LineProfile& line);

  const KernelFacts* facts_;
  std::vector<Tally> tallies_;
  std::vector<AtSite> sites_;
};

}  // namespace kernelscope::emulator
