#include "emulator/analysis/block_checks.h"

namespace kernelscope::emulator {

BlockChecks::BlockChecks(const Block& block, const KernelFacts& facts, GlobalShadow& global, Limits limits)
    : block_(&block),
      facts_(&facts),
      global_(&global),
      limits_(limits),
      counting_(facts),
      races_(block, facts, global, log_, limits.is_parallel),
      initialization_(block, facts, log_),
      barriers_(block, facts, log_) {}

void BlockChecks::start_block() {
  ++blocks_;
  instructions_left_ = limits_.instructions;
  races_.start_block();
  initialization_.start_block();
  barriers_.start_block();
}

void BlockChecks::execute(Warp& warp, const Op& op, Mask active, Mask lanes) {
  running_ = op.instruction;
  counting_.execute(running_, active, lanes);
  if (--instructions_left_ == 0 || facts_->instructions[running_].needs_check || initialization_.has_taint(warp))
    check_instruction(warp, running_, active, lanes);
}

[[gnu::noinline]] void BlockChecks::check_instruction(Warp& warp, int instruction, Mask active, Mask lanes) {
  if (instructions_left_ == 0) throw OutOfInstructions();
  const InstructionFacts& facts = facts_->instructions[instruction];
  if (facts.reconvergence_point >= 0) barriers_.reconverge(warp, facts.reconvergence_point, active);
  if (initialization_.has_taint(warp)) initialization_.execute(warp, instruction, active, lanes);
  if (lanes == 0) return;
  if (facts.kind == InstructionFacts::Kind::kAccess) execute_access(warp, instruction, lanes);
  if (facts.kind == InstructionFacts::Kind::kFence) races_.ordering().fence(warp, lanes, facts.has_block_scope);
  if (facts.kind == InstructionFacts::Kind::kCopy) count_copy(warp, instruction, lanes);
}

void BlockChecks::execute_access(Warp& warp, int instruction, Mask lanes) {
  const AccessForm& form = warp.grid().kernel.instructions[instruction].form;
  MemoryRequest request;
  request.instruction = instruction;
  request.access = form.access;
  request.bytes = static_cast<std::uint32_t>(form.element_bytes * form.elements.size());
  for (Mask left = lanes; left != 0 && locate_request(warp, form.address, left, request); left &= ~request.lanes) {
    // Constants and parameters are not counted as traffic. On a GPU, constants have a cache of their own, and a
    // function's arguments are in registers.
    const bool is_counted = facts_->instructions[instruction].is_counted && request.space != Space::kParam;
    if (is_counted) counting_.count(request, left == lanes, block_->number());
    check(warp, request);
  }
}

void BlockChecks::count_copy(Warp& warp, int instruction, Mask lanes) {
  const AccessForm& form = warp.grid().kernel.instructions[instruction].form;
  MemoryRequest request;
  request.instruction = instruction;
  request.access = Access::kRead;
  request.bytes = static_cast<std::uint32_t>(form.element_bytes);
  if (locate_request(warp, form.address, lanes, request)) counting_.count(request, true, block_->number());
}

void BlockChecks::access(Warp& warp, Space space, Word address, Word bytes, Access access, int lane) {
  if (facts_->instructions[running_].kind == InstructionFacts::Kind::kAccess)
    return;  // execute_access() has checked it
  MemoryRequest request;
  request.instruction = running_;
  request.access = access;
  request.bytes = static_cast<std::uint32_t>(bytes);
  // locate_request() wants a register plus an offset, so the address is expressed relative to the frame pointer, which
  // every warp has.
  const Address from_frame{{kFramePointer, kB64}, address - warp.lanes<Word>(kFramePointer)[lane], space};
  if (locate_request(warp, from_frame, Mask{1} << lane, request)) check(warp, request);
}

GlobalShadow::Array& BlockChecks::shadow_of(const Region& region) {
  constexpr Word kScatter = 0x9E3779B97F4A7C15;
  auto& [address, array] = recent_arrays_[(region.address * kScatter) >> 60U];
  if (std::exchange(address, region.address) != region.address) array = &global_->array_of(region);
  return *array;
}

void BlockChecks::check_local_bounds(const Warp& warp, const MemoryRequest& request) const {
  const Slot array = facts_->instructions[request.instruction].local_array;
  for_lanes(array.bytes > 0 ? request.lanes : 0, [&](int lane) {
    const Word offset = request.offset_of(lane) - warp.lanes<Word>(kFramePointer)[lane] - array.offset;
    if (offset < array.bytes && request.bytes <= array.bytes - offset) return;
    throw Fault(Finding::Kind::kOutOfBounds,
                describe_overrun(name_of(request.access), request.bytes, offset, "a local array", array.bytes), lane);
  });
}

void BlockChecks::check(const Warp& warp, const MemoryRequest& request) {
  // The device heap is not checked. Its memory passes from thread to thread through malloc and free, and the checks do
  // not model the ordering that this gives.
  const bool is_global = request.space == Space::kGlobal && request.region->kind != Region::Kind::kHeap;
  GlobalShadow::Array* array = is_global ? &shadow_of(*request.region) : nullptr;
  if (request.space == Space::kLocal) check_local_bounds(warp, request);
  if (is_global || request.space == Space::kShared) races_.check(warp, request, array);
  initialization_.access(warp, request, is_global ? array->states() : nullptr);
  if (!facts_->synchronizes || request.space == Space::kLocal) return;
  const InstructionFacts& facts = facts_->instructions[request.instruction];
  if (facts_->sites[facts.site_for(request.access)].strength != Strength::kPlain)
    races_.acquire_and_release(warp, request);
}

void BlockChecks::synchronize(Warp& warp, const Op& op, Mask lanes, Mask present) {
  running_ = op.instruction;
  barriers_.synchronize(warp, op, lanes, present);
  if (facts_->instructions[running_].kind == InstructionFacts::Kind::kShuffle)
    initialization_.shuffle(warp, op, lanes, present);
  // Lanes that run together may still name different partners, as the two halves of a warp do.
  for (Mask left = lanes; left != 0;) {
    const Mask named = warp.lanes<Mask>(op.r[1])[std::countr_zero(left)];
    const Mask group = (named != 0 ? named & present : present) | (left & -left);
    races_.ordering().synchronize(warp, group);
    left &= ~group;
  }
}

void BlockChecks::arrive(Warp& warp, const Op& op, Mask lanes, unsigned barrier) {
  if (barrier >= kMaxBarriers) return;  // the machine reports that
  barriers_.arrive(warp, op, lanes, barrier);
  races_.ordering().arrive(warp, barrier, static_cast<BarrierKind>(op.value) != BarrierKind::kArrive);
}

void BlockChecks::open(unsigned barrier) {
  barriers_.open(barrier);
  races_.open(barrier);
  initialization_.pass_barrier();
}

}  // namespace kernelscope::emulator
