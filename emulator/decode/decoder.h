// The tools with which one PTX instruction is turned into operations.
//
// A decoder takes each modifier and each operand that it understands. Whatever is left over makes the instruction
// unsupported, so an unknown variant is refused and never mistaken for a known one.
#pragma once

#include <initializer_list>

#include "emulator/decode/function_builder.h"
#include "emulator/machine/warp.h"

namespace kernelscope::emulator {

class Decoder {
 public:
  Decoder(FunctionBuilder& function, const ptx::Instruction& instruction);

  [[nodiscard]] std::string_view name() const { return instruction_->name(); }
  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
  [[nodiscard]] FunctionBuilder& function() const { return *function_; }
  [[nodiscard]] Kernel& kernel() const { return function_->kernel().kernel(); }
  /// Throws Unsupported, naming the instruction.
  [[noreturn]] void refuse() const;
  void require(bool is_supported) const {
    if (!is_supported) refuse();
  }
  /// Ends the instruction. It emits the moves of any results that had to go through a temporary register, and refuses
  /// the instruction if a modifier or an operand has not been used.
  void finish();

  /// The types among the modifiers, in their order.
  [[nodiscard]] const std::vector<Type>& types() const { return types_; }
  [[nodiscard]] Type type() const { return types_.back(); }
  /// Returns whether the instruction has the modifier, and marks it as understood.
  bool take(std::string_view modifier);
  /// Takes one of the modifiers and returns its index in the list, or -1 if the instruction has none of them.
  int take_any(std::initializer_list<std::string_view> modifiers);
  /// The same, but refuses the instruction if it has none.
  int take_one(std::initializer_list<std::string_view> modifiers);
  /// Takes and returns the first modifier that begins with `start`. The result is empty if there is none.
  std::string_view take_starting(std::string_view start);
  Space take_space();

  [[nodiscard]] std::size_t operand_count() const { return instruction_->operands.size(); }
  const ptx::Operand& operand(std::size_t index);
  /// The parts of a list, which must have `count`. A single operand counts as a list of one.
  [[nodiscard]] std::span<const ptx::Operand> parts(const ptx::Operand& list, std::size_t count) const;
  /// The value of an operand that has to be a number.
  Word immediate(std::size_t index);

  /// A register of the right size that holds the operand. It may emit operations to get it there.
  Value source(const ptx::Operand& given, Type type);
  Value source(std::size_t index, Type type) { return source(operand(index), type); }
  /// The same, but an integer of 8 or 16 bits is extended to 32, so that code for 32 bits serves it too.
  Value extended_source(std::size_t index, Type type);
  /// A register of the right size for a result. An instruction must write it last, since it may also be a source.
  Value target(const ptx::Operand& operand, Type type);
  Value target(Type type) { return target(operand(0), type); }
  [[nodiscard]] Value temporary(Type type) const { return function_->kernel().temporary(type); }
  [[nodiscard]] Value constant(Word bits, Type type = kB32) const { return function_->kernel().constant(bits, type); }

  /// Decodes a memory operand. `space` is the state space that the instruction names. If the operand names a variable,
  /// the result has that variable's space.
  Address address(const ptx::Operand& operand, Space space);

  /// Each of these appends an operation that has the instruction's guard predicate. The reference is valid until the
  /// next operation is added.
  Op& emit(Handler handler, std::initializer_list<Reg> registers = {}, Word value = 0);
  Op& emit(Handler handler, OpDetail detail, std::initializer_list<Reg> registers = {});
  Op& emit_action(std::function<void(Warp&, Mask)> action);
  /// For a rare instruction: computes one lane at a time, from the sources' values as Warp::read gives them.
  using Inputs = std::array<Word, 4>;
  void emit_scalar(Value result, const std::vector<Value>& sources, std::function<Word(const Inputs&)> compute);
  /// The same for the usual operands: a result, and then one source of each of these types.
  void emit_scalar(Type result, std::initializer_list<Type> sources, std::function<Word(const Inputs&)> compute);
  /// Makes the operation that was added last the instruction's main operation, just before which an Observer sees the
  /// instruction. Without this call, the main operation is the first.
  void make_main(AccessForm form = {});
  /// Copies a value. If `to` is wider, the value is sign-extended or zero-extended, according to the type of `from`.
  void emit_move(Value to, Value from);

 private:
  /// Where a variable or a function is, within its own space.
  Address locate(const ptx::Operand& operand);
  [[nodiscard]] Value register_of(const ptx::Operand& operand, Type type) const;

  FunctionBuilder* function_;
  const ptx::Instruction* instruction_;
  std::vector<std::string_view> modifiers_;
  std::vector<Type> types_;
  std::size_t operands_used_ = 0;
  Reg guard_ = kAlways;
  DecodedInstruction decoded_;
  std::vector<std::pair<Value, Value>> final_moves_;
};

}  // namespace kernelscope::emulator
