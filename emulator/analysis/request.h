// One warp's access to one array, as the checks see it.
#pragma once

#include "emulator/analysis/facts.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {

struct MemoryRequest {
  /// Where each lane's bytes start, counted from `origin`. A lane that takes no part gets the offset of the first lane
  /// that does, so vector code need not leave it out.
  alignas(64) Lanes<std::uint32_t> offsets;
  int instruction;
  Space space;  // kGlobal, kShared or kLocal
  Access access;
  Mask lanes;
  std::uint32_t bytes;   // of each lane
  std::uint32_t lowest;  // the least and the greatest of `offsets`
  std::uint32_t highest;
  Word origin;           // from the start of the array; 0 unless the array is too large for 32-bit offsets
  std::byte* host;       // the start of the array
  const Region* region;  // for global memory only
  std::size_t slot;      // for shared memory only: an index into Kernel::shared_arrays
  Word storage;          // for shared memory only: where the array starts in the block's shared memory

  [[nodiscard]] Word offset_of(int lane) const { return origin + offsets[lane]; }
};

/// Finds the array that the first of `lanes` accesses, and fills in the request for all the lanes that access that
/// array. The caller sets `access` and `bytes` beforehand. Returns false if the first lane is out of bounds, which the
/// machine is about to report.
bool locate_request(Warp& warp, const Address& address, Mask lanes, MemoryRequest& request);

/// Names the element that a lane accesses, such as "index 7 of the shared 'tile'". An element has `bytes` bytes, and
/// `skipped` is added to the lane's address.
std::string describe_element(const Kernel& kernel, const MemoryRequest& request, int lane, Word bytes,
                             Word skipped = 0);

}  // namespace kernelscope::emulator
