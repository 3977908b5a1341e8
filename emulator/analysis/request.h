// One warp's access to one array, as the checks see it.
#pragma once

#include "emulator/analysis/facts.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {

struct MemoryRequest {
  /// Of each lane's bytes, from `origin`. A lane that takes no part has the first lane's.
  alignas(64) Lanes<std::uint32_t> offsets;
  int instruction;
  Space space;  // kGlobal, kShared or kLocal
  Access access;
  Mask lanes;
  std::uint32_t bytes;  // of each lane
  std::uint32_t lowest;
  std::uint32_t highest;
  Word origin;           // from the start of the array; 0 unless that is huge
  std::byte* host;       // the start of the array
  const Region* region;  // in global memory
  std::size_t slot;      // in shared memory
  Word storage;          // likewise: where the array starts in the block's shared memory

  [[nodiscard]] Word offset_of(int lane) const { return origin + offsets[lane]; }
};

/// Fills in the request for the array of the first of `lanes`, and for those others that use it too. Returns false if
/// the first is out of bounds, which the machine is about to report.
bool locate_request(Warp& warp, const Address& address, Mask lanes, MemoryRequest& request);

/// Such as "index 7 of the shared 'tile'".
std::string describe_element(const Kernel& kernel, const MemoryRequest& request, int lane, Word bytes,
                             Word skipped = 0);

}  // namespace kernelscope::emulator
