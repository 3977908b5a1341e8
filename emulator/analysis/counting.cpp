#include "emulator/analysis/counting.h"

#include "emulator/analysis/transactions.h"
#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

/// Replaces the pattern, and returns whether that has changed it.
KS_VECTORIZED bool update_pattern(Lanes<std::uint32_t>& pattern, const MemoryRequest& request) {
  // Moving a pattern by whole words in shared memory, or by whole sectors in global memory, does not change its number
  // of transactions. So offsets count from the lowest word or sector.
  const std::uint32_t start = request.lowest & -(request.space == Space::kShared ? 4U : kSectorBytes);
  std::uint32_t changes = 0;
#pragma GCC ivdep
  for (int lane = 0; lane < kWarpSize; ++lane) {
    changes |= pattern[lane] ^ (request.offsets[lane] - start);
    pattern[lane] = request.offsets[lane] - start;
  }
  return changes != 0;
}

Transactions transactions_of(const MemoryRequest& request) {
  if (request.access == Access::kAtomic) return atomic_conflicts_of(request.offsets, request.lanes);
  return request.space == Space::kShared ? wavefronts_of(request.offsets, request.lanes, std::min(request.bytes, 16U),
                                                         request.access == Access::kWrite)
                                         : sectors_of(request.offsets, request.bytes);
}

Traffic& traffic_in(Counters& counters, bool is_shared, Access access) {
  if (access == Access::kAtomic) return is_shared ? counters.shared_atomic : counters.global_atomic;
  if (access == Access::kRead) return is_shared ? counters.shared_load : counters.global_load;
  return is_shared ? counters.shared_store : counters.global_store;
}

}  // namespace

void Counting::count(const MemoryRequest& request, bool is_first_part, Word block) {
  AtSite& site = sites_[facts_->instructions[request.instruction].site_for(request.access)];
  if (request.space == Space::kLocal) {
    site.local_requests += is_first_part ? 1 : 0;
    return;
  }
  std::unique_ptr<InSpace>& entry = site.spaces[request.space == Space::kShared ? 1 : 0];
  if (!entry) entry = std::make_unique<InSpace>();
  auto& [traffic, pattern, worst] = *entry;
  if (update_pattern(pattern.offsets, request) || pattern.lanes != request.lanes) {
    const auto [actual, ideal] = transactions_of(request);
    pattern = {pattern.offsets, request.lanes, actual, ideal};
  }
  traffic.requests += is_first_part ? 1 : 0;
  traffic.transactions += pattern.transactions;
  traffic.ideal += pattern.ideal;
  if (std::pair(pattern.transactions - pattern.ideal, ~block) <= worst.rank()) return;
  worst = {block,
           {request.space,
            request.access != Access::kRead,
            static_cast<int>(request.bytes),
            request.lanes,
            {},
            pattern.transactions,
            pattern.ideal}};
  for_lanes(request.lanes, [&, &worst = worst](int lane) { worst.access.offsets[lane] = request.offset_of(lane); });
}

void Counting::add(const Counting& other) {
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    for (const auto count : {&Tally::warps, &Tally::inactive, &Tally::predicated_off, &Tally::divergent})
      tallies_[i].*count += other.tallies_[i].*count;
  }
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    sites_[i].local_requests += other.sites_[i].local_requests;
    for (std::size_t space = 0; space < 2; ++space) {
      const std::unique_ptr<InSpace>& theirs = other.sites_[i].spaces[space];
      std::unique_ptr<InSpace>& ours = sites_[i].spaces[space];
      if (!theirs) continue;
      if (!ours) ours = std::make_unique<InSpace>();
      ours->traffic += theirs->traffic;
      if (theirs->worst.rank() > ours->worst.rank()) ours->worst = theirs->worst;
    }
  }
}

void Counting::add_traffic(const Site& site, const AtSite& counted, LineProfile& line) {
  line.counters.local_requests += counted.local_requests;
  for (const std::unique_ptr<InSpace>& space : counted.spaces) {
    if (!space) continue;
    traffic_in(line.counters, space->worst.access.space == Space::kShared, site.access) += space->traffic;
    if (site.access != Access::kAtomic) line.add_example(space->worst.access);
  }
}

std::vector<LineProfile> Counting::lines() const {
  std::vector<LineProfile> by_line(facts_->lines.size());
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    const Tally& tally = tallies_[i];
    const InstructionFacts& facts = facts_->instructions[i];
    Counters& counters = by_line[facts.line].counters;
    const Word threads = (tally.warps * kWarpSize) - tally.inactive;
    counters.warp_instructions += tally.warps;
    counters.thread_instructions += threads;
    counters.flops += facts.flops * (threads - tally.predicated_off);
    counters.barriers += facts.kind == InstructionFacts::Kind::kBarrier ? tally.warps : 0;
    counters.branches += facts.kind == InstructionFacts::Kind::kBranch ? tally.warps : 0;
    counters.divergent_branches += facts.kind == InstructionFacts::Kind::kBranch ? tally.divergent : 0;
  }
  for (std::size_t i = 1; i < sites_.size(); ++i)
    add_traffic(facts_->sites[i], sites_[i], by_line[facts_->instructions[facts_->sites[i].instruction].line]);
  for (const auto& [place, index] : facts_->lines) std::tie(by_line[index].file, by_line[index].line) = place;
  std::erase_if(by_line, [](const LineProfile& line) { return line.counters.warp_instructions == 0; });
  return by_line;
}

}  // namespace kernelscope::emulator
