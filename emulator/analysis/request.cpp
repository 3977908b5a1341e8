#include "emulator/analysis/request.h"

#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

/// Fills in the request's offsets, and drops the lanes that are outside the array. Adding `shift` to a lane's base
/// register gives its offset, which is inside if it is at most `limit`.
template <typename Base>
[[gnu::always_inline]] inline void take_lanes(const Lanes<Base>& bases, Base shift, Base limit,
                                              MemoryRequest& request) {
  const Mask lanes = request.lanes;
  const auto first = static_cast<std::uint32_t>(bases[std::countr_zero(lanes)] + shift);
  Mask inside = 0;
  std::uint32_t lowest = first;
  std::uint32_t highest = first;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Base offset = bases[lane] + shift;
    const Mask bit = lanes & kLaneBits[lane] & -static_cast<Mask>(offset <= limit);
    const std::uint32_t own = bit != 0 ? static_cast<std::uint32_t>(offset) : first;
    request.offsets[lane] = own;
    inside |= bit;
    lowest = std::min(lowest, own);
    highest = std::max(highest, own);
  }
  request.lanes = inside;
  request.lowest = lowest;
  request.highest = highest;
}

KS_VECTORIZED void take_lanes(const Warp& warp, Value base, Word shift, Word limit, MemoryRequest& request) {
  if (base.type.is_wide()) {
    take_lanes<Word>(warp.lanes<Word>(base), shift, limit, request);
  } else {
    take_lanes(warp.lanes<std::uint32_t>(base), static_cast<std::uint32_t>(shift), static_cast<std::uint32_t>(limit),
               request);
  }
}

}  // namespace

bool locate_request(Warp& warp, const Address& address, Mask lanes, MemoryRequest& request) {
  const int lane = std::countr_zero(lanes);
  const Word first = address.of(warp, lane);
  const Resolved own =
      address.space == Space::kGeneric ? resolve_generic(address.space, first) : Resolved{address.space, first};
  request.space = own.space == Space::kGeneric ? Space::kGlobal : own.space;
  const ArraySpan array = address.space == Space::kShared
                              ? find_shared_array(warp, first)
                              : find_array(warp, address.space, first, request.access, lane);
  const Word offset = first - array.address;
  if (offset > array.size || request.bytes > array.size - offset) return false;
  request.host = array.host;
  request.origin = (offset - std::min<Word>(offset, Word{1} << 31U)) & ~Word{0xFFFF};
  request.region = request.space == Space::kGlobal ? warp.grid().machine.memory.find(first) : nullptr;
  if (request.space == Space::kShared) {
    request.slot = own.address >> kSharedSlotBits;
    request.storage = warp.grid().shared_arrays[request.slot].offset;
  }
  request.lanes = lanes;
  take_lanes(warp, address.base, address.offset - array.address - request.origin,
             std::min<Word>(array.size - request.origin, 0xFFFFFFFF) - request.bytes, request);
  return true;
}

std::string describe_element(const Kernel& kernel, const MemoryRequest& request, int lane, Word bytes, Word skipped) {
  if (request.space == Space::kLocal) return "an element of a local array";
  return "index " + std::to_string((request.offset_of(lane) + skipped) / bytes) + " of " +
         (request.space == Space::kShared ? kernel.shared_arrays[request.slot].name : request.region->title());
}

}  // namespace kernelscope::emulator
