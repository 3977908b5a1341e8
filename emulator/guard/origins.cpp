#include "emulator/guard/origins.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "emulator/guard/code.h"

namespace kernelscope::emulator::guard {
namespace {

using Kind = Origin::Kind;

constexpr int kMaxZeroBits = 8;
constexpr std::size_t kMaxRoots = 4;

Origin constant_origin(Word value) {
  return {Kind::kNumber, {}, std::min(std::countr_zero(value), kMaxZeroBits), value};
}
Origin number_with(int zero_bits) { return {Kind::kNumber, {}, std::min(zero_bits, kMaxZeroBits)}; }

Origin start_of(Kind kind, Root root, Word offset = 0) {
  Origin origin = constant_origin(offset);
  origin.kind = kind;
  origin.roots = {root};
  return origin;
}

bool is_plain(const Origin& origin) { return origin.kind == Kind::kNumber || origin.kind == Kind::kPointerOrSize; }
/// How many low bits of the value itself are known to be 0. For a pointer, Origin::zero_bits is only about its offset.
int zero_bits_of(const Origin& origin) { return origin.kind == Kind::kNumber ? origin.zero_bits : 0; }

/// The origin of a register that may hold either of two values.
Origin either(Origin a, Origin b) {
  if (a.kind > b.kind) std::swap(a, b);
  if (a.kind == Kind::kUnset || a == b) return b;
  const bool is_constant = a.kind == Kind::kNumber && a.exact;  // such as a null pointer, which brings no other array
  if (a.kind != b.kind && !is_constant) return {is_plain(b) ? Kind::kPointerOrSize : Kind::kUnknown};
  if (a.kind == Kind::kPointerOrSize && (a.roots.empty() || b.roots.empty())) return {Kind::kPointerOrSize};
  b.roots.merge(a.roots);
  if (b.roots.size() > kMaxRoots) return {Kind::kUnknown};
  return {b.kind, b.roots, std::min(a.zero_bits, b.zero_bits)};
}

Origin sum_of(Origin a, Origin b) {
  if (a.kind < b.kind) std::swap(a, b);
  if (a.kind == Kind::kPointerOrSize && b.kind == Kind::kPointerOrSize)
    return {Kind::kPointerOrSize};  // which of them is the pointer is unknown
  if (!is_plain(b)) return {Kind::kUnknown};
  a.zero_bits = std::min(a.zero_bits, zero_bits_of(b));
  a.exact = a.exact && b.exact && b.kind == Kind::kNumber ? std::optional(*a.exact + *b.exact) : std::nullopt;
  return a;
}

Origin product_of(const Origin& a, const Origin& b) {
  return is_plain(a) && is_plain(b) ? number_with(zero_bits_of(a) + zero_bits_of(b)) : Origin{Kind::kUnknown};
}

Origin inexact(Origin origin) {
  origin.exact.reset();
  return origin;
}

bool is_small_address(const Origin& origin) {
  return origin.kind == Kind::kPointer && std::ranges::all_of(origin.roots, [](Root root) {
           return root.variable != nullptr && root.variable->space != Space::kGlobal;
         });
}

/// For an instruction with one source.
std::optional<Origin> converted(const ptx::Instruction& instruction, Origin source) {
  if (instruction.is({"mov"}) || (instruction.is({"cvt"}) && is_small_address(source))) return source;
  if (instruction.is({"cvt", "neg"}) && is_plain(source)) return number_with(zero_bits_of(source));
  if (!instruction.is({"cvta"})) return std::nullopt;
  if (source.kind >= Kind::kPointer) return source;
  if (source.roots.empty() || !instruction.has(".global")) return Origin{Kind::kUnknown};
  source.kind = Kind::kPointer;  // an argument that is converted to an address is no size
  return source;
}

}  // namespace

Origins::Origins(const ptx::Module& module, const ptx::Function& function)
    : function_(&function), registers_(function.registers.size()) {
  for (const ptx::Variable& variable : module.variables) symbols_[variable.name] = &variable;
  for (Word offset = 0; const ptx::Operand& parameter : function.parameters) {
    parameter.for_each_register([&](int index) { registers_[index] = anything_in(index); });
    if (!function.is_kernel || parameter.kind != ptx::Operand::Kind::kVariable) continue;
    const ptx::Variable& variable = function.variables[parameter.index];
    parameter_offsets_[&variable] = align_up(offset, variable.alignment);
    offset = parameter_offsets_[&variable] + variable.bytes;
  }
  // An origin can only become less exact, so this ends.
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const ptx::Instruction& instruction : function.body) {
      if (!instruction.has_result()) continue;
      Word element = 0;
      for (const ptx::Operand& target : parts_or_whole(instruction.operands[0])) {
        const Word index = element++;
        if (target.kind != ptx::Operand::Kind::kRegister) continue;
        Origin& known = registers_[target.index];
        const Origin now = either(known, result_of(instruction, target, index));
        has_changed = std::exchange(known, now) != now || has_changed;
      }
    }
  }
}

Origin Origins::anything_in(int index) const {
  return {function_->registers[index].is_wide() ? Kind::kPointerOrSize : Kind::kNumber};
}

Origin Origins::of(const ptx::Operand& operand) const {
  using enum ptx::Operand::Kind;
  if (operand.kind == kRegister) return registers_[operand.index];
  if (operand.kind == kInteger) return constant_origin(operand.value);
  if (operand.kind == kVariable) return start_of(Kind::kPointer, {&function_->variables[operand.index]}, operand.value);
  if (const auto symbol = symbols_.find(operand.name); symbol != symbols_.end())
    return start_of(Kind::kPointer, {symbol->second}, operand.value);
  const bool is_system = operand.name.starts_with("%envreg") || operand.name.starts_with("%reserved_smem");
  return {is_system ? Kind::kSystem : Kind::kNumber};
}

Origin Origins::loaded_by(const ptx::Instruction& instruction, Word element) const {
  const ptx::Operand& address = instruction.operands.back();
  if (address.kind != ptx::Operand::Kind::kAddress) return {Kind::kPointerOrSize};
  const Origin from = of(address.parts[0]);
  if (from.kind == Kind::kUnset) return {};
  if (from.kind != Kind::kPointer || from.roots.size() != 1 || !from.exact) return {Kind::kPointerOrSize};
  const auto parameter = parameter_offsets_.find(from.roots.begin()->variable);
  if (parameter == parameter_offsets_.end()) return {Kind::kPointerOrSize};
  const Word offset = *from.exact + address.value + (sizeof(Word) * element);
  if (offset >= parameter->first->bytes) return {Kind::kPointerOrSize};
  return start_of(Kind::kPointerOrSize, {.argument = parameter->second + offset});
}

std::optional<Origin> Origins::arithmetic_of(const ptx::Instruction& instruction) const {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  const auto is_simple = [](const ptx::Operand& operand) { return operand.parts.empty(); };
  const bool is_exotic = instruction.opcode.find('f') != std::string::npos || instruction.has(".hi") ||
                         instruction.has(".sat") || instruction.opcode.ends_with("x2");
  if (operands.size() < 2 || is_exotic || !std::ranges::all_of(operands, is_simple)) return std::nullopt;
  const Origin a = of(operands[1]);
  if (operands.size() == 2) return converted(instruction, a);
  const Origin b = of(operands[2]);
  if (instruction.is({"selp"})) return either(a, b);
  if (instruction.is({"add"})) return sum_of(a, b);
  // The compiler writes an `or` for a sum that has no carries.
  if (instruction.is({"or", "xor"})) return inexact(sum_of(a, b));
  if (instruction.is({"sub"}) && is_plain(b))
    return inexact(sum_of(a, a.kind == Kind::kNumber ? number_with(zero_bits_of(b)) : b));
  if (instruction.is({"mul"})) return product_of(a, b);
  if (instruction.is({"mad"}) && operands.size() == 4) return sum_of(product_of(a, b), of(operands[3]));
  if (instruction.is({"shl"}) && b.kind == Kind::kNumber)
    return product_of(a, number_with(static_cast<int>(std::min<Word>(b.exact.value_or(0), kMaxZeroBits))));
  if (instruction.is({"and"}) && a.kind == Kind::kNumber && b.kind == Kind::kNumber)
    return number_with(std::max(a.zero_bits, b.zero_bits));
  return std::nullopt;
}

Origin Origins::result_of(const ptx::Instruction& instruction, const ptx::Operand& target, Word element) const {
  Origin anything = anything_in(target.index);
  if (instruction.is({"alloca", "mapa"})) return {Kind::kSystem};
  if (instruction.is({"ld"}) && anything.kind == Kind::kPointerOrSize && instruction.opcode.ends_with("64"))
    return loaded_by(instruction, element);
  const auto is_address = [](const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::kAddress; };
  if (function_->registers[target.index].is_predicate() || instruction.is({"call"}) ||
      std::ranges::any_of(instruction.operands, is_address))
    return anything;
  Kind highest = Kind::kNumber;
  for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1)) {
    for (const ptx::Operand& part : parts_or_whole(operand)) {
      const Kind kind = of(part).kind;
      // Leaving it unset is wrong only for a register that nothing ever writes, and an access through an unset
      // pointer is looked up.
      if (kind == Kind::kUnset) return {};
      highest = std::max(highest, kind);
    }
  }
  if (highest == Kind::kSystem) return {highest};
  if (const std::optional<Origin> origin = arithmetic_of(instruction)) return *origin;
  return highest >= Kind::kPointer ? Origin{Kind::kUnknown} : anything;
}

}  // namespace kernelscope::emulator::guard
