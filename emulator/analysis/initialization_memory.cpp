// How taint moves between registers and memory.
#include <algorithm>

#include "emulator/analysis/initialization.h"

namespace kernelscope::emulator {
namespace {

constexpr const char* kIntoGlobal = "goes into global memory";
constexpr Word kMaxAlignment = 16;

/// An element counts as initialized if any of its bytes is, since the rest may be a struct's padding.
bool has_written_byte(const std::uint8_t* states, Word bytes) {
  return states[0] == kWritten || std::memchr(states, kWritten, bytes) != nullptr;
}

void set_states(std::uint8_t* states, std::uint8_t state, Word bytes) {
  bytes == 4 ? std::memset(states, state, 4) : std::memset(states, state, bytes);  // a constant size is one instruction
}

}  // namespace

void Initialization::pass_barrier() {
  for (std::size_t slot = 0; slot < shared_arrays_.size(); ++slot) {
    if (!std::exchange(shared_arrays_[slot].has_changed, false)) continue;
    const Slot& array = block_->grid().shared_arrays[slot];
    const std::uint8_t* states = shared_states_.data() + array.offset;
    // All are equal if each is equal to the next.
    shared_arrays_[slot].is_written = states[0] == kWritten && std::memcmp(states, states + 1, array.bytes - 1) == 0;
  }
}

void Initialization::load(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  const Word bytes = request.bytes / facts.results.size();
  for (std::size_t element = 0; element < facts.results.size(); ++element) {
    const bool is_copied = ((facts.copied_elements >> element) & 1U) != 0;
    Taint taint;
    for_lanes(request.lanes, [&](int lane) {
      const std::uint8_t* own = states[lane] + (element * bytes);
      if (has_written_byte(own, bytes)) return;
      // Copying a struct also copies its padding, which nothing initializes. So a value that is only copied is not
      // tainted if initialized bytes come shortly before it. In local memory it is never tainted, since a local struct
      // may have members that were left unset.
      const Word before = (request.offset_of(lane) + (element * bytes)) % kMaxAlignment;
      if (is_copied && (request.space == Space::kLocal || std::memchr(own - before, kWritten, before) != nullptr))
        return;
      taint = {taint.lanes | (Mask{1} << lane), std::max(taint.origin, *own)};
    });
    if (taint.lanes != 0 && taint.origin == kUnwritten)
      taint.origin = note_origin(warp, request, taint.lanes, element * bytes);
    if (taint.lanes != 0 || has_taint(warp)) set_taint(warp, facts.results[element], request.lanes, taint);
  }
}

void Initialization::store(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  const Word bytes = request.bytes / facts.sources.size();
  for (std::size_t element = 0; element < facts.sources.size(); ++element) {
    const Taint taint = request.space == Space::kGlobal ? Taint() : taint_of(warp, facts.sources[element]);
    for_lanes(request.lanes, [&](int lane) {
      set_states(states[lane] + (element * bytes),
                 ((taint.lanes >> lane) & 1U) != 0 ? taint.origin : std::uint8_t{kWritten}, bytes);
    });
  }
}

void Initialization::update(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  const Taint operand = taint_of(warp, facts.sources[0]);
  Taint old;
  for_lanes(request.lanes, [&](int lane) {
    if (!has_written_byte(states[lane], request.bytes))
      old = {old.lanes | (Mask{1} << lane), std::max(old.origin, *states[lane])};
  });
  if (old.lanes != 0 && old.origin == kUnwritten) old.origin = note_origin(warp, request, old.lanes, 0);
  for (const int reg : facts.results) set_taint(warp, reg, request.lanes, old);
  const Taint kept = facts.replaces ? Taint() : old;
  if (request.space == Space::kGlobal) report(warp, request.instruction, kept, "is what an atomic starts from");
  for_lanes(old.lanes | (operand.lanes & request.lanes), [&](int lane) {
    std::uint8_t state = ((operand.lanes >> lane) & 1U) != 0 ? operand.origin : std::uint8_t{kWritten};
    if (((kept.lanes >> lane) & 1U) != 0) state = kept.origin;
    set_states(states[lane], request.space == Space::kGlobal ? std::uint8_t{kWritten} : state, request.bytes);
  });
}

/// For the instructions whose accesses are seen one lane at a time: matrix loads and stores, asynchronous copies and
/// printf.
void Initialization::access_by_lane(const Warp& warp, const MemoryRequest& request, std::uint8_t* states) {
  if (request.access != Access::kRead) {
    std::memset(states, kWritten, request.bytes);
  } else if (!has_written_byte(states, request.bytes) &&
             block_->grid().kernel.instructions[request.instruction].source->is({"call"})) {
    report(warp, request.instruction,
           {request.lanes, *states != kUnwritten ? *states : note_origin(warp, request, request.lanes, 0)},
           "is printed");
  }
}

void Initialization::access(const Warp& warp, const MemoryRequest& request, std::uint8_t* states) {
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  bool stores_taint = false;
  for (const int source : has_taint(warp) ? std::span(facts.sources) : std::span<const int>()) {
    const Taint taint = taint_of(warp, source);
    stores_taint |= (taint.lanes & request.lanes) != 0;
    if (request.space == Space::kGlobal && facts.kind == InstructionFacts::Kind::kAccess)
      report(warp, request.instruction, {taint.lanes & request.lanes, taint.origin}, kIntoGlobal);
  }
  Word lane_stride = 0;
  if (request.space == Space::kShared) {
    ArrayState& array = shared_arrays_[request.slot];
    array.is_written &= !stores_taint;
    array.has_changed |= !array.is_written && request.access != Access::kRead;
    states = array.is_written ? nullptr : shared_states_.data() + request.storage;
  } else if (request.space == Space::kLocal && request.highest + request.bytes <= facts_->local_bytes) {
    states = warps_[warp.index()].local_states.data();
    lane_stride = facts_->local_bytes;
  }
  if (states == nullptr) {
    for (const int reg : has_taint(warp) ? std::span(facts.results) : std::span<const int>())
      set_taint(warp, reg, request.lanes, {});
    return;
  }
  Lanes<std::uint8_t*> of_lanes;
  for (int lane = 0; lane < kWarpSize; ++lane) of_lanes[lane] = states + request.offset_of(lane) + (lane * lane_stride);
  if (facts.kind != InstructionFacts::Kind::kAccess) {
    access_by_lane(warp, request, of_lanes[std::countr_zero(request.lanes)]);
  } else if (request.access == Access::kAtomic) {
    update(warp, request, of_lanes);
  } else {
    request.access == Access::kRead ? load(warp, request, of_lanes) : store(warp, request, of_lanes);
  }
}

}  // namespace kernelscope::emulator
