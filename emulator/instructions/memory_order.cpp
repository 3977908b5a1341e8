#include "emulator/instructions/memory_order.h"

#include <utility>

#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

const Op* take_turn(Warp& warp, const Op& op, Mask lanes) {
  const Word address = op.space == Space::kGeneric ? warp.lanes<Word>(op.r[0])[std::countr_zero(lanes)] + op.value : 0;
  return !is_global(op.space, address) || warp.block().take_turn() ? &op + 1 : warp.wait_for_turn(op);
}

}  // namespace

bool take_memory_order(Decoder& d) {
  d.take("weak");
  d.take("mmio");
  const bool has_order = d.take_any({"volatile", "relaxed", "acquire", "release", "acq_rel", "sc"}) >= 0;
  return d.take_any({"cta", "cluster", "gpu", "sys"}) >= 0 || has_order;
}

void take_cache_hints(Decoder& d, std::size_t operands) {
  d.take("nc");
  d.take_any({"ca", "cg", "cs", "lu", "wb", "wt"});
  if (d.take("L2::cache_hint")) d.operand(std::max(operands, d.operand_count() - 1));
  for (const char* level : {"L1::", "L2::", "L2::"}) d.take_starting(level);
}

void keep_warps_in_step(Decoder& d, Space space, bool writes) {
  if (space != Space::kShared || std::exchange(d.function().last_shared_access_wrote, writes) != !writes) return;
  d.emit([](Warp& warp, const Op& op, Mask) { return warp.let_others_catch_up(op); }).guard_on(kAlways);
}

void emit_take_turn(Decoder& d) { emit_take_turn(d, {d.constant(0, kB64), 0, Space::kGlobal}); }

void emit_take_turn(Decoder& d, const Address& address) {
  if (address.space != Space::kGeneric && address.space != Space::kGlobal) return;
  d.kernel().depends_on_order = true;
  d.emit(take_turn, {address.base}, address.offset).space = address.space;
}

}  // namespace kernelscope::emulator
