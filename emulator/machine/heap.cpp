#include "emulator/machine/heap.h"

#include <algorithm>

namespace kernelscope::emulator {
namespace {

Word padded(Word bytes) { return align_up(std::max<Word>(bytes, 1), 16); }

}  // namespace

bool Heap::resize(Word bytes) {
  if (bytes_ || bytes >= kSlotBytes / 4) return false;
  capacity_ = align_up(bytes, 16);
  return true;
}

Word Heap::allocate(Word bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > capacity_) return 0;
  if (!bytes_) {
    // A thread that races with malloc may see one allocation's start with another's size. Reserving twice the capacity
    // keeps even that access inside the buffer.
    bytes_.reset(static_cast<std::byte*>(std::calloc(2, capacity_)));
    if (bytes_) gaps_[0] = capacity_;
  }
  const auto gap = std::ranges::find_if(gaps_, [&](const auto& each) { return each.second >= padded(bytes); });
  if (gap == gaps_.end()) return 0;
  const auto [offset, size] = *gap;
  const Word address = memory_->map_heap({bytes_.get() + offset, bytes});
  if (address == 0) return 0;
  gaps_.erase(gap);
  if (size > padded(bytes)) gaps_[offset + padded(bytes)] = size - padded(bytes);
  return address;
}

bool Heap::release(Word address) {
  const std::scoped_lock lock(mutex_);
  const Region* region = memory_->find(address);
  if (region == nullptr || region->kind != Region::Kind::kHeap || !memory_->release(address)) return false;
  const auto join_with_next = [this](auto gap) {
    const auto next = std::next(gap);
    if (next == gaps_.end() || gap->first + gap->second != next->first) return;
    gap->second += next->second;
    gaps_.erase(next);
  };
  const auto gap = gaps_.emplace(region->host - bytes_.get(), padded(region->size)).first;
  join_with_next(gap);
  if (gap != gaps_.begin()) join_with_next(std::prev(gap));
  return true;
}

}  // namespace kernelscope::emulator
