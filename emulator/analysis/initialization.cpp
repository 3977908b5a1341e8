// How taint moves between registers, and how it is reported. Loads and stores are in initialization_memory.cpp.
#include "emulator/analysis/initialization.h"

#include <algorithm>

namespace kernelscope::emulator {
namespace {

/// The lanes in which a register is 0 or false.
Mask zero_lanes(const Warp& warp, Value value) {
  if (value.type.is_predicate()) return ~warp.predicate(value);
  Mask zero = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) zero |= warp.read(value, lane) == 0 ? Mask{1} << lane : 0;
  return zero;
}

const char* remedy_in(Space space) {
  if (space == Space::kLocal) return "give the array its first values where it is declared, as in 'float sums[4] = {}'";
  return space == Space::kShared
             ? "shared memory starts with whatever was there before: write every element that is read, also past the "
               "end of the data, and then call __syncthreads()"
             : "cudaMalloc does not clear memory: fill all of the array with cudaMemset, cudaMemcpy or a kernel first";
}

}  // namespace

Initialization::Initialization(const Block& block, const KernelFacts& facts, FindingLog& log)
    : block_(&block),
      facts_(&facts),
      log_(&log),
      warps_(block.warps().size(),
             {std::vector<Taint>(facts.registers), 0, std::vector<std::uint8_t>(facts.local_bytes * kWarpSize)}),
      shared_states_(block.shared_bytes()),
      shared_arrays_(block.grid().shared_arrays.size()) {}

void Initialization::start_block() {
  for (WarpTaints& warp : warps_) {
    if (std::exchange(warp.tainted_registers, 0) > 0) std::ranges::fill(warp.registers, Taint());
    if (facts_->starts_unwritten) {
      std::fill(warp.registers.begin() + 1, warp.registers.end(), Taint{kAllLanes, kFirstOrigin});
      warp.tainted_registers = facts_->registers - 1;
    }
    std::ranges::fill(warp.local_states, kUnwritten);
  }
  std::ranges::fill(shared_states_, kUnwritten);
  for (std::size_t slot = 0; const SharedArray& array : block_->grid().kernel.shared_arrays) {
    if (array.is_reserved) std::fill_n(&shared_states_[array.offset], array.bytes, kWritten);
    shared_arrays_[slot++] = {.is_written = array.is_reserved};
  }
  origins_.assign(1, {-1, {}});
}

std::uint8_t Initialization::origin_for(int instruction) {
  auto origin = std::ranges::find(origins_, instruction, &Origin::instruction);
  if (origin == origins_.end()) {
    if (origins_.size() + kFirstOrigin > 0xFF) return kWritten;  // there is no number left, so the value is trusted
    origin = origins_.insert(origin, {instruction, {}});
  }
  return static_cast<std::uint8_t>(origin - origins_.begin() + kFirstOrigin);
}

std::uint8_t Initialization::note_origin(const Warp& warp, const MemoryRequest& request, Mask lanes, Word skipped) {
  const std::uint8_t origin = origin_for(request.instruction);
  if (origin != kWritten) origins_[origin - kFirstOrigin].by_warp[warp.index()] = {lanes, skipped, request};
  return origin;
}

void Initialization::set_taint(const Warp& warp, int reg, Mask lanes, Taint taint) {
  if (reg == kNoRegister) return;
  WarpTaints& taints = warps_[warp.index()];
  Taint& own = taints.registers[reg];
  const Mask tainted = taint.origin >= kFirstOrigin ? taint.lanes & lanes : 0;
  taints.tainted_registers -= own.lanes != 0 ? 1 : 0;
  own = {(own.lanes & ~lanes) | tainted, tainted != 0 ? taint.origin : own.origin};
  taints.tainted_registers += own.lanes != 0 ? 1 : 0;
}

/// The lanes whose result counts as defined although a source is tainted. Examples are a select that picks the other
/// source, and an `and` with 0.
Mask Initialization::lanes_with_known_result(const Warp& warp, int instruction) {
  using enum InstructionFacts::Kind;
  const InstructionFacts& facts = facts_->instructions[instruction];
  const auto is_known = [&](std::size_t source) { return ~taint_of(warp, facts.sources[source]).lanes; };
  Mask known = 0;
  if (facts.kind == kSelect && facts.operands[2].type.is_predicate()) {
    const Mask takes_first = warp.predicate(facts.operands[2]);
    known = is_known(2) & ((takes_first & is_known(0)) | (~takes_first & is_known(1)));
  }
  for (std::size_t i = 0; i < facts.sources.size(); ++i) {
    // A value that is packed from several may be unpacked again, and only its initialized part used. So one initialized
    // source is enough.
    if (facts.kind == kPack && facts.sources[i] != kNoRegister) known |= is_known(i);
    if (facts.kind != kAnd && facts.kind != kOr) continue;
    if (facts.sources[i] == kNoRegister) continue;
    if (facts.kind == kAnd) known |= is_known(i) & zero_lanes(warp, facts.operands[i]);
    // An `or` of integers is usually such packing too, or sets a bit field. For predicates, the initialized source has
    // to be true.
    if (facts.kind == kOr)
      known |= is_known(i) & (facts.operands[i].type.is_predicate() ? ~zero_lanes(warp, facts.operands[i]) : kAllLanes);
  }
  return known;
}

void Initialization::execute(const Warp& warp, int instruction, Mask active, Mask lanes) {
  using enum InstructionFacts::Kind;
  const InstructionFacts& facts = facts_->instructions[instruction];
  const auto within = [&](Mask some, int reg) {
    const Taint taint = taint_of(warp, reg);
    return Taint{taint.lanes & some, taint.origin};
  };
  const Taint guard = within(active, facts.guard);
  if (facts.kind == kBranch || facts.kind == kAccess) report(warp, instruction, guard, "decides a branch");
  if (facts.kind == kAccess) report(warp, instruction, within(lanes, facts.address), "is part of an address");
  if (facts.kind == kAccess || facts.kind == kShuffle) return;

  Taint result;
  for (const int source : facts.sources) {
    if (const Taint taint = within(lanes, source); taint.lanes != 0)
      result = {result.lanes | taint.lanes, taint.origin};
  }
  if (result.lanes != 0 && facts.kind == kBranch) report(warp, instruction, result, "decides a branch");
  if (result.lanes != 0) result.lanes &= ~lanes_with_known_result(warp, instruction);
  // A vote's result has a bit from each lane, and a kernel may well mask off the uninitialized ones. So it is not
  // tainted.
  if (facts.kind == kWarpOperation) result = {};
  if (guard.lanes != 0) result = {result.lanes | guard.lanes, guard.origin};
  for (const int reg : facts.results) set_taint(warp, reg, lanes | guard.lanes, result);
}

void Initialization::shuffle(const Warp& warp, const Op& op, Mask lanes, Mask present) {
  const InstructionFacts& facts = facts_->instructions[op.instruction];
  if (present == kAllLanes && !has_taint(warp)) return;
  const Taint offered = taint_of(warp, facts.sources[0]);
  Mask tainted = 0;
  Mask absent = 0;
  for_lanes(lanes, [&](int lane) {
    const int from =
        shuffle_source(facts.shuffle, lane, warp.lanes<int>(op.r[3])[lane], warp.lanes<int>(op.r[4])[lane]).first;
    tainted |= (((offered.lanes & lanes) >> from) & 1U) << lane;
    absent |= ((~present >> from) & 1U) << lane;
  });
  const Taint taint{tainted | absent, absent != 0 && tainted == 0 ? origin_for(op.instruction) : offered.origin};
  for (std::size_t i = 0; i < facts.results.size(); ++i)
    set_taint(warp, facts.results[i], lanes, i == 0 ? taint : Taint());
}

void Initialization::report(const Warp& warp, int instruction, Taint taint, const char* use) {
  if (taint.lanes == 0 || taint.origin < kFirstOrigin) return;
  const Origin& origin = origins_[taint.origin - kFirstOrigin];
  const bool is_shuffle =
      origin.instruction >= 0 && facts_->instructions[origin.instruction].kind == InstructionFacts::Kind::kShuffle;
  const auto kind = is_shuffle ? Finding::Kind::kBarrier : Finding::Kind::kUninitialized;
  log_->add(kind, warp, instruction, origin.instruction, taint.lanes, [&](Finding& finding) {
    const Kernel& kernel = block_->grid().kernel;
    const Finding::Note at_use{std::string("the value ") + use + " here", finding.file, finding.line};
    if (is_shuffle) {
      finding.message = std::string("a shuffle reads from a lane that takes no part in it, and the value ") + use;
      finding.remedy = "let all 32 lanes reach the shuffle, and give those past the end of the data a neutral value";
    } else if (origin.by_warp.empty()) {
      finding.message = std::string("a variable that has no value yet ") + use;
      finding.remedy = "give it a value where it is declared, as in 'float sum = 0'";
      return;
    } else {
      const auto own = origin.by_warp.find(warp.index());
      const auto& [index, occasion] = own != origin.by_warp.end() ? *own : *origin.by_warp.begin();
      const int lane =
          std::countr_zero((occasion.lanes & taint.lanes) != 0 ? occasion.lanes & taint.lanes : occasion.lanes);
      const MemoryRequest& request = occasion.request;
      const Word bytes = std::max<Word>(kernel.instructions[origin.instruction].form.element_bytes, 1);
      finding.message = "nothing has written " + describe_element(kernel, request, lane, bytes, occasion.skipped) +
                        ", and its value " + use;
      finding.thread = position_in(block_->grid().launch.block, (index * kWarpSize) + lane);
      finding.array = request.region != nullptr ? request.region->address : 0;
      finding.remedy = remedy_in(request.space);
    }
    const Op& op = kernel.ops[kernel.instructions[origin.instruction].op];
    if (const ptx::SourceLine read = kernel.source_of(op);
        !read.is_library && (read.line != finding.line || read.file != finding.file)) {
      finding.file = read.file;
      finding.line = read.line;
      finding.other = at_use;
    }
  });
}

}  // namespace kernelscope::emulator
