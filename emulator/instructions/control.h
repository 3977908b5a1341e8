// The parts of jumps and calls that FunctionBuilder needs to lay out a function.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// The handler of a jump. Op::value is the distance to the target, counted in operations.
Handler jump_handler(bool goes_back);
bool is_loop(const Op& op);
bool is_call(const Op& op);

/// Arguments and results are passed in the stack frame. This makes room there for one that PTX names as a register, or
/// as a list of registers.
Slot slot_for_registers(FunctionBuilder& function, const ptx::Operand& registers);

enum class FrameCopy : std::uint8_t { kToRegisters, kToFrame };
/// Copies those of the operands that are not variables to or from their slots.
void emit_frame_copies(Decoder& d, std::span<const ptx::Operand> operands, std::span<const Slot> slots,
                       FrameCopy direction);

}  // namespace kernelscope::emulator
