// Finds two accesses to one byte that nothing orders, of which one writes.
//
// Each word remembers a few earlier accesses, and a new one is compared with those. So a race is found even if this
// run's schedule has happened to give the right result.
#pragma once

#include "emulator/analysis/finding_log.h"
#include "emulator/analysis/shadow.h"

namespace kernelscope::emulator {

class Races {
 public:
  /// With `is_parallel`, other blocks run at the same time. A race with one of them then throws RunAgain, since the
  /// outcome would be luck.
  Races(const Block& block, const KernelFacts& facts, GlobalShadow& global, FindingLog& log, bool is_parallel);

  void start_block();
  /// `array` is null for shared memory.
  void check(const Warp& warp, const MemoryRequest& request, GlobalShadow::Array* array);
  /// Follows what an atomic or a volatile access passes from one thread to another.
  void pass_through_flags(const Warp& warp, const MemoryRequest& request);
  void open(unsigned barrier);
  [[nodiscard]] Ordering& ordering() { return ordering_; }

 private:
  /// One lane's access, while its cells are looked at.
  struct Visit {
    const Warp* warp;
    const MemoryRequest* request;  // null for a read that is only being recorded
    Site site;
    bool acquires;
    Record first_record;  // lane 0's
    unsigned thread = 0;
    Word offset = 0;  // of the cell, as MemoryRequest::offsets

    [[nodiscard]] int lane() const { return static_cast<int>(thread % kWarpSize); }
    [[nodiscard]] Record record() const { return first_record + lane(); }
  };
  /// Between two barriers most shared memory is only read. Such reads are merely listed, until a write comes near.
  struct ListedRead {
    Lanes<std::uint32_t> offsets;
    Record first_record;
    Word storage;
    Mask lanes;
    std::uint32_t bytes;
  };

  [[nodiscard]] Stamp stamp_of(Record record) const;
  [[nodiscard]] const Site& site_of(Record record) const { return facts_->sites[record >> kSiteShift]; }
  [[nodiscard]] bool is_over(Record record, const Visit& visit) const;
  [[nodiscard]] bool is_compatible(Record record, const Visit& visit) const;
  [[nodiscard]] bool writes_same_value(Record record, const Visit& visit, Word bytes) const;
  void check_shared(const MemoryRequest& request, Visit& visit);
  void check_global(const MemoryRequest& request, Visit& visit, GlobalShadow::Array& array);
  void visit_shared(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word storage, Word bytes);
  /// `page_at(place)` gives the page for `start` plus an offset.
  void visit_lanes(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word start, Word bytes,
                   const auto& page_at);
  void forget_shared();
  void visit_cells(ShadowPage& page, Word offset_in_page, Word bytes, Visit& visit);
  void visit_for_plain_write(ShadowPage& page, Word cell, const Visit& visit);
  void visit_for_other(ShadowPage& page, Word cell, const Visit& visit);
  void remember(ShadowPage& page, Word cell, Record record, const Visit& visit) const;
  void record_listed_reads();
  void report(Record earlier, const Visit& visit);

  static constexpr unsigned kThreadBits = 10;
  static constexpr unsigned kSiteShift = 50;

  const Block* block_;
  const KernelFacts* facts_;
  GlobalShadow* global_;
  FindingLog* log_;
  bool is_parallel_;
  unsigned time_shift_;  // the block's number gets as many bits as the grid needs, and the time the rest
  Ordering ordering_;
  /// Each with the count of barriers at which it was last used. It is cleared when it is next used after another.
  std::vector<std::pair<Word, ShadowPage>> shared_;
  Word barriers_ = 0;
  std::unordered_map<Word, Flag> shared_flags_;
  std::vector<ListedRead> listed_;
  // A bit for each 64th of the shared memory, since the last barrier.
  unsigned part_bits_;
  Word written_parts_ = 0;
  Word listed_parts_ = 0;
};

}  // namespace kernelscope::emulator
