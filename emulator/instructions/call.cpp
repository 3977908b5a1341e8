// Calls, direct or through a pointer.
#include <algorithm>

#include "emulator/instructions/control.h"
#include "emulator/instructions/device_library.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using enum ptx::Operand::Kind;

/// Op::value is the function's index.
const Op* call_directly(Warp& warp, const Op& op, Mask lanes) {
  Lanes<const DecodedFunction*> callees;
  callees.fill(&warp.grid().kernel.functions[op.value]);
  return warp.call(op, lanes, callees);
}

const Op* call_through_pointer(Warp& warp, const Op& op, Mask lanes) {
  const std::span<const DecodedFunction> functions = std::span(warp.grid().kernel.functions).subspan(1);
  Lanes<const DecodedFunction*> callees{};
  for_lanes(lanes, [&](int lane) {
    const auto found = std::ranges::find(functions, warp.lanes<Word>(op.r[0])[lane], &DecodedFunction::address);
    if (found == functions.end()) {
      throw Fault(Finding::Kind::kInvalidPointer, kBadCallMessage, lane);
    }
    callees[lane] = &*found;
  });
  return warp.call(op, lanes, callees);
}

Type passed_type(const FunctionBuilder& function, const ptx::Operand& part) {
  if (part.kind == kRegister) return function.source().registers[part.index];
  return part.kind == kFloat ? kF32 : kB64;
}

std::vector<Slot> slots_of(Decoder& d, std::span<const ptx::Operand> operands) {
  std::vector<Slot> slots;
  for (const ptx::Operand& operand : operands) {
    if (operand.kind != kVariable) {
      slots.push_back(slot_for_registers(d.function(), operand));
      continue;
    }
    const auto [space, slot] = d.function().place_of(operand.index);
    d.require(space == Space::kLocal);
    slots.push_back(slot);
  }
  return slots;
}

/// call (results), function, (arguments), prototype; any part but the function may be left out.
void decode_call(Decoder& d) {
  d.take("uni");
  const std::size_t at = d.operand(0).kind == kList ? 1 : 0;
  const ptx::Operand& callee = d.operand(at);
  std::span<const ptx::Operand> results;
  std::span<const ptx::Operand> arguments;
  if (at == 1) results = d.operand(0).parts;
  if (at + 1 < d.operand_count()) arguments = d.operand(at + 1).parts;
  d.operand(d.operand_count() - 1);

  const OpDetail detail{.arguments = slots_of(d, arguments), .results = slots_of(d, results)};
  emit_frame_copies(d, arguments, detail.arguments, FrameCopy::kToFrame);
  KernelBuilder& kernel = d.function().kernel();
  if (callee.kind == kRegister) {
    kernel.include_functions_with_pointers();
    d.emit(call_through_pointer, detail, {d.source(callee, kB64)});
  } else if (const Program::Symbol* symbol = kernel.program().find(callee.name, &d.function().module())) {
    d.require(symbol->function != nullptr && !symbol->function->is_kernel);
    d.emit(call_directly, detail).value = kernel.include(*symbol);
  } else {
    emit_library_call(d, callee.name, detail.arguments, detail.results);
  }
  emit_frame_copies(d, results, detail.results, FrameCopy::kToRegisters);
}

}  // namespace

bool is_call(const Op& op) { return op.run == call_directly || op.run == call_through_pointer; }

Slot slot_for_registers(FunctionBuilder& function, const ptx::Operand& registers) {
  Word bytes = 0;
  for (const ptx::Operand& part : registers.elements()) bytes += std::max(passed_type(function, part).bytes(), 1);
  return function.add_to_frame(bytes, 8);
}

void emit_frame_copies(Decoder& d, std::span<const ptx::Operand> operands, std::span<const Slot> slots,
                       FrameCopy direction) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].kind == kVariable) continue;
    for (Word offset = slots[i].offset; const ptx::Operand& part : operands[i].elements()) {
      const Type type = passed_type(d.function(), part);
      const auto bytes = static_cast<std::size_t>(std::max(type.bytes(), 1));
      const Value value = direction == FrameCopy::kToFrame ? d.source(part, type) : d.target(part, type);
      d.emit_action([=](Warp& warp, Mask lanes) {
        for_lanes(lanes, [&](int lane) {
          Word bits = direction == FrameCopy::kToFrame ? warp.read(value, lane) : 0;
          std::byte* slot = warp.frame(lane) + offset;
          direction == FrameCopy::kToFrame ? std::memcpy(slot, &bits, bytes) : std::memcpy(&bits, slot, bytes);
          if (direction == FrameCopy::kToRegisters) warp.write(value, lane, bits);
        });
      });
      offset += bytes;
    }
  }
}

Family call_instructions() { return {{"call", decode_call}}; }

}  // namespace kernelscope::emulator
