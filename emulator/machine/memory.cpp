#include "emulator/machine/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>

namespace kernelscope::emulator {
namespace {

using enum Region::Kind;

/// Managed and pinned memory keep their host addresses, and so have no slot. This much unused address space on each
/// side keeps an overrun from landing in a neighbour.
constexpr Word kGapBytes = Word{1} << 20U;
constexpr Word kNearNull = Word{1} << 20U;

void unmap(const Region& region) {
  if (region.kind == kManaged || region.kind == kPinned) munmap(region.host - kGapBytes, region.size + (2 * kGapBytes));
}

}  // namespace

// calloc leaves the pages untouched, so the table costs only what is used of it.
Memory::Memory() : slots_(static_cast<Region*>(std::calloc(kMaxSlots, sizeof(Region))), std::free) {
  if (!slots_) throw std::bad_alloc();
}

Memory::~Memory() {
  for (const Region& region : std::span(slots_.get(), device_slots_.next)) std::free(region.host);
  for (const Region& region : on_host_) unmap(region);
}

Word Memory::take_slot(SlotRange& range, Region region) {
  if (range.next == range.end && range.freed.empty()) return 0;
  Word slot = range.next;
  if (range.next < range.end) {
    ++range.next;
  } else {
    slot = range.freed.front();
    range.freed.pop_front();
  }
  region.address = kFirstAllocation + (slot * kSlotBytes) + (kSlotBytes / 2);
  slots_.get()[slot] = region;
  return region.address;
}

void Memory::insert_on_host(const Region& region) {
  on_host_.insert(std::ranges::upper_bound(on_host_, region.address, {}, &Region::address), region);
}

Word Memory::allocate(Region::Kind kind, Word bytes, const char* name) {
  if (bytes >= kSlotBytes / 2) return 0;
  if (kind == kManaged || kind == kPinned) {
    void* pages = mmap(nullptr, bytes + (2 * kGapBytes), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return 0;
    std::byte* host = static_cast<std::byte*>(pages) + kGapBytes;
    insert_on_host({std::bit_cast<Word>(host), bytes, host, name, kind});
    return std::bit_cast<Word>(host);
  }
  auto* host = static_cast<std::byte*>(std::calloc(std::max<Word>(bytes, 16), 1));
  const Word address = host == nullptr ? 0 : take_slot(device_slots_, {0, bytes, host, name, kind});
  if (address == 0) std::free(host);
  used_bytes_ += address == 0 ? 0 : bytes;
  return address;
}

bool Memory::register_host(std::span<std::byte> bytes, const char* name) {
  const auto address = std::bit_cast<Word>(bytes.data());
  const auto overlaps = [&](const Region& other) {
    return address == other.address || (address < other.address + other.size && other.address < address + bytes.size());
  };
  if (std::ranges::any_of(on_host_, overlaps)) return false;
  insert_on_host({address, bytes.size(), bytes.data(), name, kRegistered});
  return true;
}

Word Memory::map_heap(std::span<std::byte> bytes) {
  return take_slot(heap_slots_, {0, bytes.size(), bytes.data(), nullptr, kHeap});
}

bool Memory::release(Word address) {
  const Region* found = find(address);
  if (found == nullptr || found->address != address || found->kind == kFreed) return false;
  if (address < kFirstAllocation) {
    unmap(*found);
    on_host_.erase(on_host_.begin() + (found - on_host_.data()));
    return true;
  }
  const auto slot = static_cast<Word>(found - slots_.get());
  Region& region = slots_.get()[slot];
  (region.kind == kHeap ? heap_slots_ : device_slots_).freed.push_back(slot);
  if (region.kind != kHeap) {
    std::free(std::exchange(region.host, nullptr));
    used_bytes_ -= region.size;
  }
  region.kind = kFreed;
  return true;
}

const Region* Memory::find_on_host(Word address) const {
  const auto after = std::ranges::upper_bound(on_host_, address, {}, &Region::address);
  const Region* before = after == on_host_.begin() ? nullptr : &*(after - 1);
  if (before != nullptr && address - before->address < before->size + kGapBytes / 2) return before;
  return after != on_host_.end() && after->address - address < kGapBytes / 2 ? &*after : nullptr;
}

std::byte* Memory::resolve(Word address, Word bytes, const char* access, int lane) const {
  const Region* region = find(address);
  if (region != nullptr && region->holds(address, bytes)) return region->host + (address - region->address);
  if (region != nullptr && region->kind != kFreed) {
    throw Fault(Finding::Kind::kOutOfBounds,
                describe_overrun(access, bytes, address - region->address, region->title(), region->size), lane,
                region->address);
  }
  const char* pointer = "a pointer to no allocation";
  if (address < kSharedWindow) pointer = host_pointer_text;
  if (address < kNearNull) pointer = "a null pointer";
  if (region != nullptr) pointer = "a pointer to memory that has been freed";
  throw Fault(Finding::Kind::kInvalidPointer, describe_bad_pointer(access, bytes, pointer), lane,
              region != nullptr ? region->address : 0);
}

}  // namespace kernelscope::emulator
