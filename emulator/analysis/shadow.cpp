#include "emulator/analysis/shadow.h"

#include <algorithm>
#include <thread>

#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

template <typename Byte>
std::vector<Byte> copy_unless_zeros(const Byte* bytes, Word count) {
  static constexpr std::array<Byte, ShadowPage::kBytes> kZeros{};
  if (bytes == nullptr || std::memcmp(bytes, kZeros.data(), count) == 0) return {};
  return {bytes, bytes + count};
}

template <typename Byte>
void put_back(const std::vector<Byte>& saved, Byte* bytes, Word count) {
  if (bytes == nullptr) return;
  saved.empty() ? std::memset(bytes, 0, count) : std::memcpy(bytes, saved.data(), count);
}

/// Whether each record is empty, or belongs to the thread that is about to access its cell. If `thread_bits` is 0, they
/// all have to be empty.
KS_VECTORIZED bool are_empty_or_own(const Record* records, int count, Record first, Word thread_bits) {
  Word foreign = 0;
#pragma GCC ivdep
  for (int i = 0; i < count; ++i) {
    const Word difference = thread_bits != 0 ? (records[i] ^ (first + i)) & thread_bits : 1;
    foreign |= difference & -static_cast<Word>(records[i] != 0);
  }
  return foreign == 0;
}

KS_VECTORIZED void count_up(Record* records, int count, Record first) {
  for (int i = 0; i < count; ++i) records[i] = first + i;
}

}  // namespace

ShadowPage::Records ShadowPage::new_plane() const {
  return std::make_unique<Record[]>(kBytes >> cell_bits_);  // NOLINT(modernize-avoid-c-arrays)
}

void ShadowPage::split_cells(unsigned bits) {
  const unsigned finer = std::exchange(cell_bits_, bits) - bits;
  for (Records& plane : planes_) {
    if (!plane) continue;
    const Records coarse = std::exchange(plane, new_plane());
    for (Word cell = 0; cell < kBytes >> bits; ++cell) plane[cell] = coarse[cell >> finer];
  }
}

bool ShadowPage::try_record_contiguous(Plane plane, Word cell, int count, Record record, Word thread_bits) {
  for (const Plane each : {kWrite, kFirstOther, kSecondOther}) {
    // A read may not take the place of an earlier atomic, even the thread's own.
    const Word bits = each == plane && plane != kWrite ? 0 : thread_bits;
    if (planes_[each] && !are_empty_or_own(&planes_[each][cell], count, record, bits)) return false;
  }
  if (!planes_[plane]) planes_[plane] = new_plane();
  for (const Plane other : {kFirstOther, kSecondOther}) {
    if (plane == kWrite && planes_[other]) std::fill_n(&planes_[other][cell], count, 0);
  }
  count_up(&planes_[plane][cell], count, record);
  return true;
}

void ShadowPage::clear() {
  for (const Records& plane : planes_) {
    if (plane) std::fill_n(plane.get(), kBytes >> cell_bits_, 0);
  }
}

void GlobalShadow::Page::lock() {
  while (is_locked.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
}

GlobalShadow::Array::Array(const Region& region, std::uint8_t* states, bool is_recorded)
    : region_(region),
      states_(states),
      use_(is_recorded ? Use::kRecorded : Use::kNone),
      table_(zeroed_table<Page*>((region.size / ShadowPage::kBytes) + 1)) {}

bool GlobalShadow::Array::is_recorded(bool writes) {
  Use use = use_.load(std::memory_order_relaxed);
  if (use == Use::kNone && use_.compare_exchange_strong(use, writes ? Use::kRecorded : Use::kOnlyRead)) return writes;
  if (use == Use::kRecorded || !writes) return use == Use::kRecorded;
  use_ = Use::kWrittenTooLate;
  throw RunAgain();
}

GlobalShadow::Page& GlobalShadow::Array::page_at(Word offset) {
  const std::atomic_ref entry(table_.get()[offset / ShadowPage::kBytes]);
  if (Page* page = entry.load(std::memory_order_acquire)) return *page;
  const std::scoped_lock lock(mutex_);
  if (entry.load() == nullptr) {
    pages_.emplace_back().first = offset - (offset % ShadowPage::kBytes);
    entry.store(&pages_.back().second, std::memory_order_release);
  }
  return *entry.load();
}

void GlobalShadow::Array::save(const MemoryRequest& request) {
  const auto save_pages = [&](Word from, Word to) {
    for (Word first = from - (from % ShadowPage::kBytes); first < to; first += ShadowPage::kBytes) {
      Page& page = page_at(first);
      if (page.is_saved.load(std::memory_order_acquire)) continue;
      const std::scoped_lock lock(page);
      if (page.is_saved) continue;
      const Word count = std::min(ShadowPage::kBytes, region_.size - first);
      page.saved = copy_unless_zeros(region_.host + first, count);
      page.saved_states = copy_unless_zeros(states_ != nullptr ? states_ + first : nullptr, count);
      page.is_saved = true;
    }
  };
  if (request.highest - request.lowest < ShadowPage::kBytes) {
    save_pages(request.origin + request.lowest, request.origin + request.highest + request.bytes);
    return;
  }
  for_lanes(request.lanes,
            [&](int lane) { save_pages(request.offset_of(lane), request.offset_of(lane) + request.bytes); });
}

GlobalShadow::Array& GlobalShadow::array_of(const Region& region) {
  const std::scoped_lock lock(mutex_);
  return arrays_.try_emplace(region.address, region, unwritten_->states_at(region.address), recorded_(region.address))
      .first->second;
}

void GlobalShadow::restore(const Memory& memory) {
  for (const auto& [address, array] : arrays_) {
    if (!memory.find(address)->holds(address, 0)) continue;  // a cooperative launch's own memory has gone
    for (const auto& [first, page] : array.pages_) {
      if (!page.is_saved) continue;
      const Word count = std::min(ShadowPage::kBytes, array.region_.size - first);
      put_back(page.saved, array.region_.host + first, count);
      put_back(page.saved_states, array.states_ != nullptr ? array.states_ + first : nullptr, count);
    }
  }
}

void GlobalShadow::keep_writes() {
  for (const auto& [address, array] : arrays_) unwritten_->drop_if_written(address);
}

std::vector<Word> GlobalShadow::written_too_late() const {
  std::vector<Word> addresses;
  for (const auto& [address, array] : arrays_) {
    if (array.use_ == Array::Use::kWrittenTooLate) addresses.push_back(address);
  }
  return addresses;
}

}  // namespace kernelscope::emulator
