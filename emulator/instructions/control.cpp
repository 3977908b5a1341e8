// Jumps, and the ways in which a thread ends.
#include "emulator/instructions/control.h"

#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/memory_order.h"
#include "emulator/instructions/table.h"
#include "emulator/machine/block.h"

namespace kernelscope::emulator {
namespace {

const Op* jump_forward(Warp& warp, const Op& op, Mask lanes) { return warp.jump(op, lanes, &op + op.value); }
const Op* jump_back(Warp& warp, const Op& op, Mask lanes) {
  return warp.loop(op, lanes, &op + static_cast<std::ptrdiff_t>(op.value));
}
const Op* exit_threads(Warp& warp, const Op& op, Mask lanes) { return warp.exit(op, lanes); }
const Op* leave_function(Warp& warp, const Op& op, Mask lanes) {
  return warp.leave(op, lanes, warp.grid().kernel.functions[op.value]);
}

void decode_bra(Decoder& d) {
  d.take("uni");
  d.require(d.operand(0).kind == ptx::Operand::Kind::kLabel);
  d.emit(jump_forward);
  d.function().link_jump(d.operand(0).index);
}

void emit_trap(Decoder& d, const char* why) {
  d.emit_action([=](Warp&, Mask lanes) { throw Fault(Finding::Kind::kTrap, why, std::countr_zero(lanes)); });
}

/// A `switch` with a table becomes a test and a jump for each case.
void decode_brx(Decoder& d) {
  d.require(d.take("idx"));
  d.take("uni");
  const Value index = d.source(0, kU32);
  d.operand(1);
  const Value is_case = d.temporary(kPredicate);
  for (Word number = 0; const int target : jump_targets(d.function().source(), d.instruction())) {
    if (d.instruction().guard >= 0) d.emit(combine_predicates, {is_case, kAlways, kAlways}, 0).guard_on(kAlways);
    d.emit(lanewise<bool(std::uint32_t, std::uint32_t)>(std::equal_to()), {is_case, index, d.constant(number++)});
    d.emit(jump_forward).guard_on(is_case);
    d.function().link_jump(target);
  }
  emit_trap(d, "a jump to a case that its table does not have");
}

void decode_ret(Decoder& d) {
  d.take("uni");
  FunctionBuilder& function = d.function();
  if (function.source().is_kernel) {
    d.emit(exit_threads);
    return;
  }
  emit_frame_copies(d, function.source().results, function.decoded().results, FrameCopy::kToFrame);
  d.emit(leave_function, {}, function.index());
}

void decode_nanosleep(Decoder& d) {
  d.source(0, kU32);
  emit_take_turn(d);  // it is most likely waiting for another block
  d.emit_action([](Warp& warp, Mask) { warp.block().tick(); }).polls = true;
  d.make_main();
}

/// Each launch ends before the next begins, so a kernel never has to wait for the one before it.
void decode_griddepcontrol(Decoder& d) { d.take_one({"launch_dependents", "wait"}); }

}  // namespace

Handler jump_handler(bool goes_back) { return goes_back ? jump_back : jump_forward; }
bool is_loop(const Op& op) { return op.run == jump_back; }

Family control_instructions() {
  return {{"bra", decode_bra},
          {"brx", decode_brx},
          {"ret", decode_ret},
          {"exit", [](Decoder& d) { d.emit(exit_threads); }},
          {"trap", [](Decoder& d) { emit_trap(d, kTrapMessage); }},
          {"brkpt", [](Decoder& d) { emit_trap(d, "the kernel reached a breakpoint"); }},
          {"nanosleep", decode_nanosleep},
          {"griddepcontrol", decode_griddepcontrol}};
}

}  // namespace kernelscope::emulator
