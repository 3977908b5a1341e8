#include "emulator/analysis/races.h"

#include <algorithm>

#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kMaxDeferredReads = 8192;
constexpr unsigned kMaxBlockBits = 32;

unsigned bits_for(Word number) { return 64U - static_cast<unsigned>(std::countl_zero(number)); }

/// How far apart two threads are: 0 in the same warp, 1 in the same block, and 2 in different blocks.
int distance(const Stamp& a, const Stamp& b) {
  if (a.block != b.block) return 2;
  return a.thread / kWarpSize != b.thread / kWarpSize ? 1 : 0;
}

/// The lanes whose bytes come right after those of the lane before.
KS_VECTORIZED Mask lanes_that_follow(const Lanes<std::uint32_t>& offsets, std::uint32_t bytes) {
  Mask follow = 0;
  for (int lane = 1; lane < kWarpSize; ++lane)
    follow |= kLaneBits[lane] & -static_cast<Mask>(offsets[lane] == offsets[lane - 1] + bytes);
  return follow;
}

/// The bytes that a lane is about to store.
std::array<std::byte, 64> stored_by(const Warp& warp, const AccessForm& form, int lane) {
  std::array<std::byte, 64> bytes{};
  for (std::size_t i = 0; i < form.elements.size(); ++i) {
    const Word bits = warp.read(form.elements[i], lane);
    std::memcpy(&bytes.at(i * form.element_bytes), &bits, form.element_bytes);
  }
  return bytes;
}

const char* remedy_for(int distance, bool is_read_modify_write) {
  if (distance == 2) {
    return is_read_modify_write
               ? "blocks run in any order: use an atomic such as atomicAdd, or give each thread its own element"
               : "blocks run in any order: write to another array than the one that is read, or end the kernel "
                 "between the two steps";
  }
  if (is_read_modify_write) return "use an atomic such as atomicAdd, or give each thread its own element";
  return distance == 1 ? "put a __syncthreads() between the two accesses"
                       : "even the lanes of one warp need not run in step: put a __syncwarp() or a __syncthreads() "
                         "between the two accesses";
}

}  // namespace

Races::Races(const Block& block, const KernelFacts& facts, GlobalShadow& global, FindingLog& log, bool is_parallel)
    : block_(&block),
      facts_(&facts),
      global_(&global),
      log_(&log),
      is_parallel_(is_parallel),
      time_shift_(kThreadBits + std::min(bits_for(volume_of(block.grid().launch.grid)), kMaxBlockBits)),
      ordering_(block, facts.synchronizes),
      shared_((block.shared_bytes() / ShadowPage::kBytes) + 1),
      part_bits_(bits_for((std::max<Word>(block.shared_bytes(), 1) - 1) / 64)) {}

void Races::forget_shared() {
  ++barriers_;
  deferred_reads_.clear();
  written_parts_ = deferred_parts_ = 0;
}

void Races::start_block() {
  ordering_.start_block();
  shared_flags_.clear();
  forget_shared();
}

void Races::open(unsigned barrier) {
  if (ordering_.open(barrier)) forget_shared();
}

inline Stamp Races::stamp_of(Record record) const {
  return {(record & ((Word{1} << time_shift_) - 1)) >> kThreadBits, static_cast<unsigned>(record % kMaxBlockThreads),
          (record & low_bits(kSiteShift)) >> time_shift_};
}

inline bool Races::happens_before(Record record, const Visit& visit) const {
  return ordering_.happens_before(stamp_of(record), visit.thread);
}

inline bool Races::is_compatible(Record record, const Visit& visit) const {
  const Site& site = site_of(record);
  if (!site.writes() && !visit.site.writes()) return true;
  const auto [weaker, stronger] = std::minmax(site.strength, visit.site.strength);
  return weaker != Strength::kPlain && stronger == Strength::kAtomic &&
         ((!site.has_block_scope && !visit.site.has_block_scope) || stamp_of(record).block == block_->number());
}

bool Races::writes_same_value(Record record, const Visit& visit, Word bytes) const {
  const MemoryRequest& request = *visit.request;
  const AccessForm& form = block_->grid().kernel.instructions[request.instruction].form;
  if (form.element_bytes == 0) return false;
  const Word skipped = visit.offset - request.offsets[visit.lane()];
  const auto stored = stored_by(*visit.warp, form, visit.lane());
  // An earlier lane of this very store has not reached memory yet.
  const Word other = record - visit.first_record;
  if (other < kWarpSize && ((request.lanes >> other) & 1U) != 0 &&
      request.offsets[other] == request.offsets[visit.lane()])
    return std::memcmp(&stored.at(skipped), &stored_by(*visit.warp, form, static_cast<int>(other)).at(skipped),
                       bytes) == 0;
  return std::memcmp(&stored.at(skipped), request.host + request.origin + visit.offset, bytes) == 0;
}

inline void Races::remember(ShadowPage& page, Word cell, Record record, const Visit& visit) const {
  using enum ShadowPage::Plane;
  // An access that happens before a new one of the same kind can be replaced by it: whatever later races with the old
  // access also races with the new.
  const Record first = page.get(kFirstOther, cell);
  const bool first_happens_before = first == 0 || happens_before(first, visit);
  if (first_happens_before &&
      (first == 0 || site_of(first).access == site_of(record).access || stamp_of(first).block != block_->number())) {
    page.set(kFirstOther, cell, record);
    return;
  }
  const Record second = page.get(kSecondOther, cell);
  if (second == 0 || happens_before(second, visit) ||
      distance(stamp_of(first), stamp_of(record)) > distance(stamp_of(first), stamp_of(second))) {
    page.set(kSecondOther, cell, record);
  } else if (first_happens_before) {
    page.set(kFirstOther, cell, record);
  }
}

inline void Races::visit_for_plain_write(ShadowPage& page, Word cell, const Visit& visit) {
  using enum ShadowPage::Plane;
  Record twin = 0;  // an unordered write of the same value, which is a benign race and is not reported
  for (const auto plane : {kSecondOther, kFirstOther, kWrite}) {
    const Record earlier = page.get(plane, cell);
    if (earlier == 0) continue;
    page.set(plane, cell, 0);
    if (happens_before(earlier, visit) || is_compatible(earlier, visit)) continue;
    const bool is_store = site_of(earlier).writes() && site_of(earlier).strength != Strength::kAtomic;
    if (is_store && writes_same_value(earlier, visit, Word{1} << page.cell_bits())) {
      if (twin == 0 ||
          distance(stamp_of(earlier), stamp_of(visit.record())) > distance(stamp_of(twin), stamp_of(visit.record())))
        twin = earlier;
    } else {
      report(earlier, visit);
    }
  }
  page.set(kWrite, cell, visit.record());
  if (twin != 0) page.set(kFirstOther, cell, twin);
}

inline void Races::visit_for_other(ShadowPage& page, Word cell, const Visit& visit) {
  using enum ShadowPage::Plane;
  for (const auto plane : {kWrite, kFirstOther, kSecondOther}) {
    const Record earlier = visit.request != nullptr ? page.get(plane, cell) : 0;
    if (earlier == 0) continue;
    if (!is_compatible(earlier, visit)) {
      if (!happens_before(earlier, visit)) report(earlier, visit);
    } else if (visit.acquires && site_of(earlier).writes()) {
      // This thread has read what that write stored, so it comes after the write. Forgetting the write lets the thread
      // reset the counter or the flag with a plain store, without a false alarm.
      page.set(plane, cell, 0);
    }
  }
  remember(page, cell, visit.record(), visit);
}

inline void Races::visit_cells(ShadowPage& page, Word offset_in_page, Word bytes, Visit& visit) {
  page.fit(offset_in_page, bytes);
  const unsigned bits = page.cell_bits();
  const bool is_plain_write = visit.site.writes() && visit.site.strength != Strength::kAtomic;
  for (Word cell = offset_in_page >> bits; cell < (offset_in_page + bytes) >> bits; ++cell) {
    is_plain_write ? visit_for_plain_write(page, cell, visit) : visit_for_other(page, cell, visit);
    visit.offset += Word{1} << bits;
  }
}

inline void Races::visit_lanes(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word start, Word bytes,
                               const auto& page_at) {
  constexpr Word kPage = ShadowPage::kBytes;
  const bool is_plain = visit.site.strength == Strength::kPlain && bytes <= 4;
  const Mask followers = is_plain ? lanes_that_follow(offsets, static_cast<std::uint32_t>(bytes)) & lanes : 0;
  Mask tried = 0;
  while (lanes != 0) {
    const int lane = std::countr_zero(lanes);
    const Word place = start + offsets[lane];
    const auto run = static_cast<int>(std::min<Word>(1 + std::countr_one(followers >> lane >> 1U),
                                                     (kPage - (place % kPage)) >> std::countr_zero(bytes)));
    if (run >= 4 && !has_lane(tried, lane)) {
      tried |= static_cast<Mask>(low_bits(run) << lane);
      ShadowPage& page = page_at(place);
      page.fit(place, bytes);
      if (Word{1} << page.cell_bits() == bytes &&
          page.try_record_contiguous(visit.site.writes() ? ShadowPage::kWrite : ShadowPage::kFirstOther,
                                     (place % kPage) >> page.cell_bits(), run, visit.first_record + lane,
                                     low_bits(static_cast<int>(time_shift_)))) {
        lanes &= ~tried;
        continue;
      }
    }
    visit.thread = static_cast<unsigned>(visit.first_record % kMaxBlockThreads) + lane;
    visit.offset = offsets[lane];
    for (const Word end = visit.offset + bytes; visit.offset < end;) {
      const Word in_page = (start + visit.offset) % kPage;
      visit_cells(page_at(start + visit.offset), in_page, std::min(end - visit.offset, kPage - in_page), visit);
    }
    lanes &= lanes - 1;
  }
}

void Races::visit_shared(Visit& visit, const Lanes<std::uint32_t>& offsets, Mask lanes, Word storage, Word bytes) {
  visit_lanes(visit, offsets, lanes, storage, bytes, [this](Word place) -> ShadowPage& {
    auto& [barriers, page] = shared_[place / ShadowPage::kBytes];
    if (std::exchange(barriers, barriers_) != barriers_) page.clear();
    return page;
  });
}

void Races::record_deferred_reads() {
  for (const DeferredRead& read : deferred_reads_) {
    Visit visit{nullptr, nullptr, site_of(read.first_record), false, read.first_record};
    visit_shared(visit, read.offsets, read.lanes, read.storage, read.bytes);
  }
  deferred_reads_.clear();
  deferred_parts_ = 0;
}

void Races::check_shared(const MemoryRequest& request, Visit& visit) {
  const auto first = static_cast<int>((request.storage + request.lowest) >> part_bits_);
  const auto last = static_cast<int>((request.storage + request.highest + request.bytes - 1) >> part_bits_);
  const Word parts = low_bits(last + 1) & ~low_bits(first);
  if (deferred_reads_.size() == kMaxDeferredReads || (visit.site.writes() && (parts & deferred_parts_) != 0))
    record_deferred_reads();
  if (visit.site.writes()) written_parts_ |= parts;
  if ((parts & written_parts_) != 0) {
    visit_shared(visit, request.offsets, request.lanes, request.storage, request.bytes);
    return;
  }
  deferred_reads_.push_back({request.offsets, visit.first_record, request.storage, request.lanes, request.bytes});
  deferred_parts_ |= parts;
}

void Races::check_global(const MemoryRequest& request, Visit& visit, GlobalShadow::Array& array) {
  std::unique_lock<GlobalShadow::Page> lock;
  Word locked = ~Word{0};
  visit_lanes(visit, request.offsets, request.lanes, request.origin, request.bytes, [&](Word place) -> ShadowPage& {
    if (std::exchange(locked, place / ShadowPage::kBytes) != place / ShadowPage::kBytes) {
      lock = {};
      lock = std::unique_lock(array.page_at(place));
    }
    return lock.mutex()->shadow;
  });
}

void Races::check(const Warp& warp, const MemoryRequest& request, GlobalShadow::Array* array) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  const Word number = facts.site_for(request.access);
  const Site& site = facts_->sites[number];
  if (array != nullptr && !array->is_recorded(site.writes())) return;
  if (array != nullptr && site.writes()) array->save(request);
  // The access goes unchecked if its numbers do not fit into a Record. That takes over 16,000 access sites in the
  // kernel, or very many synchronizations.
  if (number >> (64 - kSiteShift) != 0 || ordering_.now() >> (kSiteShift - time_shift_) != 0) return;
  const Record first = (number << kSiteShift) | (ordering_.now() << time_shift_) | (block_->number() << kThreadBits) |
                       static_cast<Word>(warp.index() * kWarpSize);
  Visit visit{&warp, &request, site, facts.acquires, first};
  array != nullptr ? check_global(request, visit, *array) : check_shared(request, visit);
}

void Races::acquire_and_release(const Warp& warp, const MemoryRequest& request) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  if (facts.releases) ordering_.fence(warp, request.lanes, facts.has_block_scope);
  for_lanes(request.lanes, [&](int lane) {
    const unsigned thread = (warp.index() * kWarpSize) + lane;
    const auto use = [&](std::unordered_map<Word, Flag>& flags, Word address) {
      const auto found = flags.find(address);
      if (found != flags.end() && facts.acquires) ordering_.acquire(thread, found->second);
      if (request.access == Access::kRead) return;
      // A store replaces what the flag has released. An atomic adds to it, as in a release sequence.
      Flag flag = found != flags.end() && request.access == Access::kAtomic ? found->second : Flag();
      ordering_.release(thread, flag);
      if (found != flags.end() || !flag.for_device.is_empty() || !flag.for_block.is_empty()) flags[address] = flag;
    };
    const auto address = std::bit_cast<Word>(request.host + request.offset_of(lane));
    request.space == Space::kShared ? use(shared_flags_, address) : global_->with_flag(address, use);
  });
}

void Races::report(Record earlier, const Visit& visit) {
  const Stamp stamp = stamp_of(earlier);
  const int apart = distance(stamp, stamp_of(visit.record()));
  if (apart == 2 && is_parallel_) throw RunAgain();
  const MemoryRequest& request = *visit.request;
  const int other = site_of(earlier).instruction;
  // The case whose threads are furthest apart is the one described, since its remedy also serves the others.
  log_->add(
      Finding::Kind::kRace, *visit.warp, request.instruction, other, Mask{1} << visit.lane(),
      [&](Finding& finding) {
        const Grid& grid = block_->grid();
        const AccessForm& form = grid.kernel.instructions[request.instruction].form;
        const char* kind =
            std::array{"read", "write", "atomic operation"}.at(static_cast<std::size_t>(site_of(earlier).access));
        const Word skipped = visit.offset - request.offsets[visit.lane()];
        finding.message =
            std::string(name_of(request.access)) + " at " +
            describe_element(grid.kernel, request, visit.lane(), std::max<Word>(form.element_bytes, 1), skipped) +
            " races with " + std::array{"another lane's ", "another warp's ", "another block's "}.at(apart) + kind;
        finding.other =
            note_at(grid.kernel, other,
                    std::string("that ") + kind + ", by block " + text_of(position_in(grid.launch.grid, stamp.block)) +
                        ", thread " + text_of(position_in(grid.launch.block, stamp.thread)));
        finding.array = request.region != nullptr ? request.region->address : 0;
        const bool is_read_modify_write = facts_->instructions[request.instruction].is_read_modify_write &&
                                          facts_->instructions[other].is_read_modify_write;
        const bool both_write = site_of(earlier).access == Access::kWrite && request.access == Access::kWrite;
        const bool is_one_line = finding.line == finding.other.line && finding.file == finding.other.file;
        finding.remedy = remedy_for(apart, is_one_line && (is_read_modify_write || both_write));
      },
      apart);
}

}  // namespace kernelscope::emulator
