// What the layout of a function needs of jumps and calls.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// Op::value is how many operations further on the target is.
Handler jump_handler(bool goes_back);
bool is_loop(const Op& op);
bool is_call(const Op& op);

/// Arguments and results travel in the frame. One that PTX names as a register, or a list of them, gets a slot there.
Slot slot_for_registers(FunctionBuilder& function, const ptx::Operand& registers);

enum class FrameCopy : std::uint8_t { kToRegisters, kToFrame };
/// Copies those of the operands that are not variables to or from their slots.
void emit_frame_copies(Decoder& d, std::span<const ptx::Operand> operands, std::span<const Slot> slots,
                       FrameCopy direction);

}  // namespace kernelscope::emulator
