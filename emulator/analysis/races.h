// Finds data races: two accesses to the same byte by different threads, of which at least one writes, and neither of
// which happens before the other.
//
// For each word, shadow memory records a few earlier accesses, and each new access is compared with those. So a race is
// found even if this run's schedule happened to give the right result.
#pragma once

#include "emulator/analysis/finding_log.h"
#include "emulator/analysis/shadow.h"

namespace kernelscope::emulator {

class Races {
 public:
  /// `is_parallel` says that other blocks run at the same time. A race with one of them then throws RunAgain, so that
  /// the launch is repeated on one thread. Otherwise what is reported would depend on the host's timing.
  Races(const Block& block, const KernelFacts& facts, GlobalShadow& global, FindingLog& log, bool is_parallel);

  void start_block();
  /// `array` is null for shared memory.
  void check(const Warp& warp, const MemoryRequest& request, GlobalShadow::Array* array);
  /// Applies the acquire and release semantics of an atomic or a volatile access, which order one thread after another.
  void acquire_and_release(const Warp& warp, const MemoryRequest& request);
  void open(unsigned barrier);
  [[nodiscard]] Ordering& ordering() { return ordering_; }

 private:
  /// One lane's access, while it is compared with the shadow cells of the bytes that it touches.
  struct Visit {
    const Warp* warp;
    const MemoryRequest* request;  // null for a deferred read, which is recorded but needs no check
    Site site;
    bool acquires;
    Record first_record;  // lane 0's
    unsigned thread = 0;
    Word offset = 0;  // of the current cell, counted as MemoryRequest::offsets are

    [[nodiscard]] int lane() const { return static_cast<int>(thread % kWarpSize); }
    [[nodiscard]] Record record() const { return first_record + lane(); }
  };
  /// Between two barriers most shared memory is only read, and reads cannot race with each other. So such reads are
  /// kept in a list, and go into shadow memory only if something near them is written or the list is full.
  struct DeferredRead {
    Lanes<std::uint32_t> offsets;
    Record first_record;
    Word storage;
    Mask lanes;
    std::uint32_t bytes;
  };

  [[nodiscard]] Stamp stamp_of(Record record) const;
  [[nodiscard]] const Site& site_of(Record record) const { return facts_->sites[record >> kSiteShift]; }
  [[nodiscard]] bool happens_before(Record record, const Visit& visit) const;
  /// Whether the two accesses are allowed even if nothing orders them: both only read, or their Strengths permit it.
  [[nodiscard]] bool is_compatible(Record record, const Visit& visit) const;
  [[nodiscard]] bool writes_same_value(Record record, const Visit& visit, Word bytes) const;
  void check_shared(const MemoryRequest& request, Visit& visit);
  void check_global(const MemoryRequest& request, Visit& visit, GlobalShadow::Array& array);
  void visit_shared(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word storage, Word bytes);
  /// Checks and records the access of each of `lanes`. `page_at(place)` returns the shadow page for a place, which is
  /// `start` plus a lane's offset.
  void visit_lanes(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word start, Word bytes,
                   const auto& page_at);
  void forget_shared();
  void visit_cells(ShadowPage& page, Word offset_in_page, Word bytes, Visit& visit);
  void visit_for_plain_write(ShadowPage& page, Word cell, const Visit& visit);
  void visit_for_other(ShadowPage& page, Word cell, const Visit& visit);
  void remember(ShadowPage& page, Word cell, Record record, const Visit& visit) const;
  void record_deferred_reads();
  void report(Record earlier, const Visit& visit);

  // A Record packs four numbers. From the lowest bit up, they are the thread, the block, the time and the site.
  static constexpr unsigned kThreadBits = 10;
  static constexpr unsigned kSiteShift = 50;

  const Block* block_;
  const KernelFacts* facts_;
  GlobalShadow* global_;
  FindingLog* log_;
  bool is_parallel_;
  unsigned time_shift_;  // the block's number gets as many bits as the grid needs, and the time the rest
  Ordering ordering_;
  /// The shadow pages of shared memory, each with the value that `barriers_` had at its last use. A barrier of the
  /// whole block makes all their records obsolete, and a page is cleared only when it is next used.
  std::vector<std::pair<Word, ShadowPage>> shared_;
  Word barriers_ = 0;
  std::unordered_map<Word, Flag> shared_flags_;
  std::vector<DeferredRead> deferred_reads_;
  // Shared memory is divided into at most 64 parts of 2^part_bits_ bytes. The masks have a bit for each part that has
  // been written, or has a deferred read, since the last barrier.
  unsigned part_bits_;
  Word written_parts_ = 0;
  Word deferred_parts_ = 0;
};

}  // namespace kernelscope::emulator
