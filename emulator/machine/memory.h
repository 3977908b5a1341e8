// The emulated card's global memory.
//
// Each allocation sits in the middle of its own 64 GiB slot of the address space. So the top bits of an address say
// which allocation it belongs to, and an index past the end of one array can never land in another. The slots lie above
// all the host's addresses, so host code that uses a device pointer crashes, as it does with a real card.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "emulator/errors.h"
#include "emulator/messages.h"

namespace kernelscope::emulator {

inline constexpr unsigned kSlotBits = 36;
inline constexpr Word kSlotBytes = Word{1} << kSlotBits;

// The first slots are what PTX calls windows: the ranges of generic addresses that lead into the other state spaces.
inline constexpr Word kSharedWindow = Word{1} << 48U;
inline constexpr Word kLocalWindow = kSharedWindow + kSlotBytes;
inline constexpr Word kParameterWindow = kLocalWindow + kSlotBytes;
inline constexpr Word kFunctionWindow = kParameterWindow + kSlotBytes;  // what function pointers point into
inline constexpr Word kFirstAllocation = kFunctionWindow + kSlotBytes;

/// A generic address is this base plus the address within the state space. The base is in the middle of the window, so
/// that a negative index still gives an address in the same window.
constexpr Word generic_base(Space space) {
  if (space == Space::kShared) return kSharedWindow + (kSlotBytes / 2);
  if (space == Space::kLocal) return kLocalWindow + (kSlotBytes / 2);
  return space == Space::kParam ? kParameterWindow + (kSlotBytes / 2) : 0;
}

/// One allocation.
struct Region {
  enum class Kind : std::uint8_t {
    kFreed,
    kConstant,  // a __constant__ variable; kernels may write to all the kinds after this
    kDevice,    // from cudaMalloc, or a __device__ variable
    kHeap,      // from malloc in a kernel
    kManaged,   // this kind and those after it have the same address on the host and the device
    kPinned,
    kRegistered,  // owned by the caller
  };

  Word address = 0;
  Word size = 0;
  std::byte* host = nullptr;
  const char* name = nullptr;  // may be null
  Kind kind = Kind::kFreed;

  [[nodiscard]] std::string title() const { return std::string(name != nullptr ? name : kUnnamedArray); }
  [[nodiscard]] bool holds(Word first, Word bytes) const {
    return kind != Kind::kFreed && first - address <= size && bytes <= size - (first - address);
  }
};

/// While a kernel runs, other threads are reading the table of regions. So nothing may be allocated or released then,
/// except by the Heap.
class Memory {
 public:
  Memory();
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  /// Allocates `bytes`, filled with zeros and aligned to at least 256. Returns their address, or 0 if the host has too
  /// little memory. `name` must last as long as the allocation.
  Word allocate(Region::Kind kind, Word bytes, const char* name = nullptr);
  /// Lets kernels use the caller's own memory until it is released. Returns false if it overlaps another region.
  bool register_host(std::span<std::byte> bytes, const char* name = nullptr);
  /// Returns false unless a region starts at `address`.
  bool release(Word address);
  /// How much is allocated on the device.
  [[nodiscard]] Word used_bytes() const { return used_bytes_; }

  /// Gives one allocation from the device heap a slot of its own, so that its bounds are checked like any other's.
  /// Returns its address, or 0 if no slot is left.
  Word map_heap(std::span<std::byte> bytes);

  /// The region that `address` lies in or near, even if that has been freed; null if there is none.
  [[nodiscard]] const Region* find(Word address) const {
    const Word slot = (address - kFirstAllocation) >> kSlotBits;
    if (slot >= kMaxSlots) return find_on_host(address);
    const Region* region = slots_.get() + slot;
    return region->address == 0 ? nullptr : region;
  }
  /// Returns where the host keeps the `bytes` at `address`. Unless one region holds them all, it throws a Fault whose
  /// message starts with `access`, such as "a copy".
  [[nodiscard]] std::byte* resolve(Word address, Word bytes, const char* access, int lane = 0) const;

  /// How a message describes a host address that lies in no region.
  const char* host_pointer_text = "a host pointer; a kernel needs memory from cudaMalloc or cudaMallocManaged";

 private:
  static constexpr Word kMaxSlots = Word{1} << 21U;

  /// A freed slot is reused only after every other slot has been used, so that a use after free is caught for as long
  /// as possible.
  struct SlotRange {
    Word next;
    Word end;
    std::deque<Word> freed{};
  };

  [[nodiscard]] const Region* find_on_host(Word address) const;
  Word take_slot(SlotRange& range, Region region);
  void insert_on_host(const Region& region);

  std::unique_ptr<Region, decltype(&std::free)> slots_;
  SlotRange device_slots_{0, kMaxSlots / 2};
  SlotRange heap_slots_{kMaxSlots / 2, kMaxSlots};
  std::vector<Region> on_host_;  // sorted by address
  Word used_bytes_ = 0;
};

}  // namespace kernelscope::emulator
