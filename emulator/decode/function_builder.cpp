#include "emulator/decode/function_builder.h"

#include <algorithm>

#include "emulator/decode/decoder.h"
#include "emulator/instructions/control.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

constexpr Word kMaxParameterBytes = 32764;

}  // namespace

FunctionBuilder::FunctionBuilder(KernelBuilder& kernel, const Program::Symbol& symbol, std::size_t index)
    : kernel_(&kernel),
      symbol_(&symbol),
      index_(index),
      flow_(source()),
      registers_(allocate_registers(source(), flow_, [&](Type type) { return kernel.add_register(type); })),
      decoded_{.source = symbol.function,
               .places = registers_.places,
               .address = symbol.address,
               .entry = kernel.kernel().ops.size()} {}

Slot FunctionBuilder::add_to_frame(Word bytes, Word alignment) {
  const Slot slot{align_up(decoded_.frame_bytes, alignment), bytes};
  if (slot.offset + bytes > kMaxStackBytes) throw Unsupported("a thread may have 512 KiB of local memory at most");
  decoded_.frame_bytes = slot.offset + bytes;
  decoded_.frame_alignment = std::max(decoded_.frame_alignment, alignment);
  return slot;
}

FunctionBuilder::Place FunctionBuilder::place_of(int variable) {
  if (const auto known = places_.find(variable); known != places_.end()) return known->second;
  const ptx::Variable& declared = source().variables[variable];
  if (declared.space == Space::kShared) return {Space::kShared, {kernel_->shared_address(declared), declared.bytes}};
  return places_[variable] = {Space::kLocal, add_to_frame(declared.bytes, declared.alignment)};
}

std::vector<Slot> FunctionBuilder::slots_for(const std::vector<ptx::Operand>& formals) {
  std::vector<Slot> slots;
  slots.reserve(formals.size());
  for (const ptx::Operand& formal : formals)
    slots.push_back(formal.kind == ptx::Operand::Kind::kVariable ? place_of(formal.index).slot
                                                                 : slot_for_registers(*this, formal));
  return slots;
}

void FunctionBuilder::lay_out_parameters() {
  if (!source().is_kernel) {
    decoded_.parameters = slots_for(source().parameters);
    decoded_.results = slots_for(source().results);
    return;
  }
  Kernel& kernel = kernel_->kernel();
  for (const ptx::Operand& parameter : source().parameters) {
    if (parameter.kind != ptx::Operand::Kind::kVariable)
      throw Unsupported(kernel.name + " has a register as a parameter");
    const ptx::Variable& variable = source().variables[parameter.index];
    const Slot slot{align_up(kernel.parameter_bytes, variable.alignment), variable.bytes};
    kernel.parameters.push_back(slot);
    kernel.parameter_bytes = slot.offset + slot.bytes;
    if (kernel.parameter_bytes > kMaxParameterBytes)
      throw Unsupported(kernel.name + " has too many bytes of parameters");
    places_[parameter.index] = {Space::kParam, slot};
  }
}

void FunctionBuilder::link_jump(int instruction) {
  jumps_.push_back({kernel_->kernel().ops.size() - 1, flow_.destination(block_, flow_.block_of(instruction))});
}

void FunctionBuilder::decode_block(int block, int following) {
  block_ = block;
  const BasicBlock& range = flow_.blocks()[block];
  Kernel& kernel = kernel_->kernel();
  for (int at = range.first; at < range.end; ++at) {
    const std::size_t ops_before = kernel.ops.size();
    const std::size_t jumps_before = jumps_.size();
    Decoder decoder(*this, source().body[at]);
    try {
      decode_instruction(decoder);
      decoder.finish();
    } catch (const Unsupported& error) {
      // Libraries hold much code that never runs, so an instruction is refused only when a thread reaches it.
      kernel.ops.resize(ops_before);
      kernel.origins.resize(ops_before);
      jumps_.resize(jumps_before);
      Decoder(*this, source().body[at]).emit_action([why = std::string(error.what())](Warp&, Mask) {
        throw Unsupported(why);
      });
    }
  }
  if (range.next < 0) return;
  const int next = flow_.destination(block, range.next);
  if (next == following) return;
  const ptx::Instruction jump{.opcode = "bra", .location = source().body[flow_.blocks()[range.next].first].location};
  Decoder(*this, jump).emit(jump_handler(false));
  jumps_.push_back({kernel.ops.size() - 1, next});
}

DecodedFunction FunctionBuilder::build() {
  lay_out_parameters();
  const ptx::Instruction prologue{.opcode = "ld", .location = source().body[0].location};
  Decoder decoder(*this, prologue);
  if (!source().is_kernel)
    emit_frame_copies(decoder, source().parameters, decoded_.parameters, FrameCopy::kToRegisters);

  std::vector<Op>& ops = kernel_->kernel().ops;
  std::vector<std::size_t> first_ops(flow_.blocks().size());
  const std::vector<int>& order = flow_.order();
  for (std::size_t i = 0; i < order.size(); ++i) {
    first_ops[order[i]] = ops.size();
    decode_block(order[i], i + 1 < order.size() ? order[i + 1] : -1);
  }
  for (const auto& [op, block] : jumps_) {
    ops[op].run = jump_handler(first_ops[block] <= op);
    ops[op].value = first_ops[block] - op;
  }
  if (std::any_of(ops.begin() + static_cast<std::ptrdiff_t>(decoded_.entry), ops.end(), is_call))
    decoded_.saved_registers = registers_.storage;
  for (const auto& [variable, place] : places_) {
    if (source().variables[variable].space == Space::kLocal) decoded_.locals[variable] = place.slot;
  }
  return decoded_;
}

}  // namespace kernelscope::emulator
