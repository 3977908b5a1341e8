#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {

Resolved resolve_generic(Space space, Word address) {
  if (space != Space::kGeneric || is_global(space, address)) return {space, address};
  if (address >= kFunctionWindow) return {Space::kGlobal, address};
  const Space own = std::array{Space::kShared, Space::kLocal, Space::kParam}[(address - kSharedWindow) >> kSlotBits];
  return {own, address - generic_base(own)};
}

namespace {

/// Throws the Fault that describes an access that has been refused.
[[noreturn]] void throw_access_fault(Warp& warp, Space given_space, Word given_address, Word bytes, Access access,
                                     int lane) {
  const std::string what = name_of(access);
  const auto [space, address] = resolve_generic(given_space, given_address);
  const ArraySpan array = find_array(warp, space, address, Access::kRead, lane);
  const auto overrun = [&, address = address](const std::string& name) {
    return Fault(Finding::Kind::kOutOfBounds, describe_overrun(what, bytes, address - array.address, name, array.size),
                 lane);
  };
  if (space == Space::kLocal) throw overrun("the thread's local memory");
  if (space == Space::kParam && access == Access::kRead) throw overrun("the kernel's parameters");
  if (space == Space::kShared) {
    const std::vector<SharedArray>& arrays = warp.grid().kernel.shared_arrays;
    const Word slot = address >> kSharedSlotBits;
    if (slot > 0 && slot < arrays.size()) throw overrun(arrays[slot].name);
    throw Fault(Finding::Kind::kOutOfBounds, what + " of shared memory, far outside every shared array", lane);
  }
  if (space != Space::kParam) static_cast<void>(warp.grid().machine.memory.resolve(address, bytes, what.c_str(), lane));
  throw Fault(Finding::Kind::kInvalidPointer, what + " to constant memory, which kernels can only read", lane);
}

}  // namespace

ArraySpan find_array_in_any_space(Warp& warp, Space space, Word address, Access access, int lane) {
  const Resolved own = resolve_generic(space, address);
  ArraySpan array;
  if (own.space == Space::kShared) {
    array = find_shared_array(warp, own.address);
  } else if (own.space == Space::kLocal) {
    array = {0, warp.stack_top(lane), warp.stack(0), warp.stack_stride()};
  } else if (own.space == Space::kParam) {
    if (access == Access::kRead) array = {0, warp.grid().parameters.size(), warp.grid().parameters.data()};
  } else if (const Region* region = warp.grid().machine.memory.find(address)) {
    const bool is_allowed =
        region->kind != Region::Kind::kFreed && (region->kind != Region::Kind::kConstant || access == Access::kRead);
    if (is_allowed) array = {region->address, region->size, region->host};
  }
  array.address += address - own.address;
  return array;
}

std::byte* host_address(Warp& warp, Space space, Word address, Word bytes, Word alignment, Access access, int lane) {
  const ArraySpan array = find_array(warp, space, address, access, lane);
  const Word offset = address - array.address;
  if (offset > array.size || bytes > array.size - offset) throw_access_fault(warp, space, address, bytes, access, lane);
  if (address % alignment != 0) {
    throw Fault(Finding::Kind::kMisaligned, describe_misalignment(bytes, alignment, address), lane);
  }
  if (Observer* observer = warp.block().observer()) observer->access(warp, space, address, bytes, access, lane);
  return array.host + offset + (array.lane_stride * lane);
}

}  // namespace kernelscope::emulator
