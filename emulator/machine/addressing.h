// Turns a thread's address into the host's, and refuses one that is out of bounds.
#pragma once

#include "emulator/machine/block.h"

namespace kernelscope::emulator {

inline const char* name_of(Access access) {
  return std::array{"a read", "a write", "an atomic operation"}.at(static_cast<std::size_t>(access));
}

struct Resolved {
  Space space;
  Word address;
};

/// The space that a generic address points into, and the address within it. Global memory's stays generic.
Resolved resolve_generic(Space space, Word address);

/// One array, as a warp sees it.
struct Window {
  Word address = 0;
  Word size = 0;  // 0 if there is no such array
  std::byte* host = nullptr;
  Word lane_stride = 0;  // in local memory, each lane has its own bytes at the same address
};

inline Window shared_window(const Warp& warp, Word address) {
  const std::vector<Slot>& arrays = warp.grid().shared_arrays;
  const Word slot = address >> kSharedSlotBits;
  if (slot >= arrays.size()) return {};
  return {shared_address_of(slot), arrays[slot].bytes, warp.block().shared_memory() + arrays[slot].offset};
}

/// The array that `address` is in or near, if the lane may make that access to it.
Window window_in_any_space(Warp& warp, Space space, Word address, Access access, int lane);

/// The same, with the usual case inline.
inline Window window_at(Warp& warp, Space space, Word address, Access access, int lane) {
  const Region* region = space == Space::kGlobal ? warp.grid().machine.memory.find(address) : nullptr;
  if (region != nullptr && region->kind > Region::Kind::kConstant) return {region->address, region->size, region->host};
  return window_in_any_space(warp, space, address, access, lane);
}

/// Where the host keeps those bytes. Throws a Fault unless they lie in one array, at a multiple of `alignment`.
std::byte* host_address(Warp& warp, Space space, Word address, Word bytes, Word alignment, Access access, int lane);

/// Whether other blocks can see what is at this address.
inline bool is_global(Space space, Word address) {
  return space == Space::kGlobal ||
         (space == Space::kGeneric && (address < kSharedWindow || address >= kFirstAllocation));
}

}  // namespace kernelscope::emulator
