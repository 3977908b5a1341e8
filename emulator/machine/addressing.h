// Translates the address that a thread uses into a pointer on the host, and refuses an address that is out of bounds.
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

/// Finds the state space that a generic address points into, and the address within that space. A global address is the
/// same as its generic address, so it comes back unchanged, with the space still kGeneric.
Resolved resolve_generic(Space space, Word address);

/// One array: the addresses at which a warp sees it, and where the host keeps its bytes.
struct ArraySpan {
  Word address = 0;
  Word size = 0;  // 0 if there is no such array
  std::byte* host = nullptr;
  /// Local memory is private to each thread, so there one address stands for other bytes in each lane. They lie this
  /// far apart on the host. It is 0 in the other state spaces.
  Word lane_stride = 0;
};

inline ArraySpan find_shared_array(const Warp& warp, Word address) {
  const std::vector<Slot>& arrays = warp.grid().shared_arrays;
  const Word slot = address >> kSharedSlotBits;
  if (slot >= arrays.size()) return {};
  return {shared_address_of(slot), arrays[slot].bytes, warp.block().shared_memory() + arrays[slot].offset};
}

/// The array that `address` is in or near. The result is empty if there is none, or if it does not allow that access.
ArraySpan find_array_in_any_space(Warp& warp, Space space, Word address, Access access, int lane);

/// The same, but the usual case, a writable array in global memory, is handled inline for speed.
inline ArraySpan find_array(Warp& warp, Space space, Word address, Access access, int lane) {
  const Region* region = space == Space::kGlobal ? warp.grid().machine.memory.find(address) : nullptr;
  if (region != nullptr && region->kind > Region::Kind::kConstant) return {region->address, region->size, region->host};
  return find_array_in_any_space(warp, space, address, access, lane);
}

/// Returns where the host keeps the `bytes` at `address`. Throws a Fault unless they all lie in one array and the
/// address is a multiple of `alignment`.
std::byte* host_address(Warp& warp, Space space, Word address, Word bytes, Word alignment, Access access, int lane);

/// Whether other blocks can see what is at this address.
inline bool is_global(Space space, Word address) {
  return space == Space::kGlobal ||
         (space == Space::kGeneric && (address < kSharedWindow || address >= kFirstAllocation));
}

}  // namespace kernelscope::emulator
