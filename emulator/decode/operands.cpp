// Finds a register for each operand. PTX lets a register be wider than the instruction's type, and lets a constant, a
// variable or a special register stand where a register can; the operations see only registers of their own size.
#include "emulator/decode/decoder.h"
#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/special_registers.h"
#include "emulator/ptx/tokens.h"

namespace kernelscope::emulator {

using enum ptx::Operand::Kind;

const ptx::Operand& Decoder::operand(std::size_t index) {
  require(index < operand_count());
  operands_used_ = std::max(operands_used_, index + 1);
  return instruction_->operands[index];
}

std::span<const ptx::Operand> Decoder::parts(const ptx::Operand& list, std::size_t count) const {
  require(list.elements().size() == count);
  return list.elements();
}

Word Decoder::immediate(std::size_t index) {
  require(operand(index).kind == kInteger);
  return operand(index).value;
}

Value Decoder::register_of(const ptx::Operand& operand, Type type) const {
  require(operand.kind == kRegister && operand.value == 0 && type.bytes() <= 8);
  const Type declared = function_->source().registers[operand.index];
  require(declared.is_predicate() == type.is_predicate());
  return {function_->registers().places[operand.index], declared};
}

Address Decoder::locate(const ptx::Operand& operand) {
  const auto at = [&](Word address, Space space) {
    return Address{constant(0, space == Space::kShared ? kB32 : kB64), address + operand.value, space};
  };
  if (operand.kind == kVariable) {
    const auto [space, slot] = function_->place_of(operand.index);
    return space == Space::kLocal ? Address{{kFramePointer, kB64}, slot.offset + operand.value, space}
                                  : at(slot.offset, space);
  }
  const Program::Symbol* symbol = function_->kernel().program().find(operand.name, &function_->module());
  if (symbol == nullptr) throw Unsupported("the emulator lacks " + ptx::source_name(operand.name));
  if (symbol->function != nullptr) return at(symbol->address, Space::kGlobal);
  const Space space = symbol->variable->space;
  return space == Space::kShared ? at(function_->kernel().shared_address(*symbol->variable), space)
                                 : at(symbol->address, Space::kGlobal);
}

Value Decoder::source(const ptx::Operand& given, Type type) {
  const ptx::Operand& operand = parts(given, 1)[0];
  require(type.bytes() <= 8);
  if (operand.kind == kInteger || operand.kind == kFloat || operand.kind == kDouble)
    return constant(ptx::bits_of(operand, type), type);
  Value value;
  if (const std::optional<Value> special =
          operand.kind == kSymbol ? read_special_register(*this, operand.name) : std::nullopt) {
    value = *special;
  } else if (operand.kind == kSymbol || operand.kind == kVariable) {
    const Address place = locate(operand);
    if (place.space != Space::kLocal || function_->source().is_kernel) return constant(place.offset, type);
    value = temporary(kB64);
    emit(lanewise<Word(Word, Word)>(std::plus()), {value, place.base, constant(place.offset, kB64)});
  } else if (operand.kind == kRegister && operand.value != 0 && type.is_integer()) {
    const Value base = temporary(kB64);
    emit_move(base, register_of({.kind = kRegister, .index = operand.index}, type));
    value = temporary(kB64);
    emit(lanewise<Word(Word, Word)>(std::plus()), {value, base, constant(operand.value, kB64)});
  } else {
    value = register_of(operand, type);
  }
  require(value.type.is_predicate() == type.is_predicate() && (!operand.is_negated || type.is_predicate()));
  if (!operand.is_negated && value.type.is_wide() == type.is_wide()) return {value, type};
  const Value converted = temporary(type);
  emit_move(converted, value);
  if (operand.is_negated) kernel().ops.back().value = kNotFirst;
  return converted;
}

Value Decoder::extended_source(std::size_t index, Type type) {
  if (type.bits >= 32) return source(index, type);
  if (operand(index).kind == kInteger) return constant(extend(operand(index).value, type), type.with_bits(32));
  const Value narrow = source(index, type);
  const Value extended = temporary(type.with_bits(32));
  emit_move(extended, narrow);
  return extended;
}

Value Decoder::target(const ptx::Operand& operand, Type type) {
  require(type.bytes() <= 8);
  if (operand.kind == kSink) return temporary(type);
  const Value place = register_of(parts(operand, 1)[0], type);
  if (place.type.bytes() <= type.bytes() && place.type.is_wide() == type.is_wide()) return {place, type};
  return final_moves_.emplace_back(place, temporary(type)).second;
}

Address Decoder::address(const ptx::Operand& operand, Space space) {
  require(operand.kind == kAddress && operand.parts.size() == 1);
  const ptx::Operand& base = operand.parts[0];
  if (base.kind == kVariable || base.kind == kSymbol) return locate(base);
  // A function's parameters are in its frame, and constant memory is global memory that cannot be written.
  if (space == Space::kParam && !function_->source().is_kernel) space = Space::kLocal;
  if (space == Space::kConst) space = Space::kGlobal;
  return {source(base, space == Space::kShared ? kB32 : kB64), operand.value, space};
}

void Decoder::emit_move(Value to, Value from) {
  using std::int32_t;
  using std::uint32_t;
  if (to.type.is_predicate()) {
    emit(combine_predicates, {to, from, from}, kFirst);
    return;
  }
  if (from.type.bytes() < std::min(4, to.type.bytes())) {
    const Value extended = to.type.is_wide() ? temporary(from.type.with_bits(32)) : to;
    const Handler extend_sign =
        lanewise<int32_t(int32_t, uint32_t)>([](int32_t a, uint32_t unused) { return a << unused >> unused; });
    from.type.is_signed() ? emit(extend_sign, {extended, from, constant(32 - from.type.bits)})
                          : emit(lanewise<uint32_t(uint32_t, uint32_t)>(std::bit_and()),
                                 {extended, from, constant(low_bits(8 * from.type.bytes()))});
    if (!to.type.is_wide()) return;
    from = extended;
  }
  constexpr std::identity kCopy;
  Handler copy = to.type.is_wide() ? lanewise<Word(Word)>(kCopy) : lanewise<uint32_t(Word)>(kCopy);
  if (!from.type.is_wide())
    copy = from.type.is_signed() ? lanewise<Word(int32_t)>(kCopy) : lanewise<Word(uint32_t)>(kCopy);
  if (!from.type.is_wide() && !to.type.is_wide()) copy = lanewise<uint32_t(uint32_t)>(kCopy);
  emit(copy, {to, from});
}

}  // namespace kernelscope::emulator
