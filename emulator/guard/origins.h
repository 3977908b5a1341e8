// A static analysis that traces each register of a function back to the array that it points into, which is called its
// root. Most pointers come from one argument or one variable, and checking those takes one comparison.
#pragma once

#include <optional>
#include <set>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::guard {

struct Root {
  const ptx::Variable* variable = nullptr;
  Word argument = 0;  // if `variable` is null: the offset of a pointer among the kernel's parameters

  auto operator<=>(const Root&) const = default;
};

/// What is known about all the values that a register can ever hold.
struct Origin {
  enum class Kind : std::uint8_t {
    kUnset,
    kNumber,
    kPointerOrSize,  // 64 bits from an argument or from memory, which could be either
    kPointer,
    kSystem,  // a pointer into memory that CUDA keeps for itself, as for the barriers of cooperative groups
    kUnknown,
  };

  Kind kind = Kind::kUnset;
  std::set<Root> roots{};
  // For a number, these two describe its value. For a pointer, they describe its offset from the root.
  int zero_bits = 0;            // how many of its lowest bits are known to be 0, which proves alignment
  std::optional<Word> exact{};  // the value, if it is a constant

  bool operator==(const Origin&) const = default;
};

class Origins {
 public:
  Origins(const ptx::Module& module, const ptx::Function& function);

  /// For a register, a constant or a name.
  [[nodiscard]] Origin of(const ptx::Operand& operand) const;

 private:
  [[nodiscard]] Origin result_of(const ptx::Instruction& instruction, const ptx::Operand& target, Word element) const;
  [[nodiscard]] Origin loaded_by(const ptx::Instruction& instruction, Word element) const;
  [[nodiscard]] std::optional<Origin> arithmetic_of(const ptx::Instruction& instruction) const;
  [[nodiscard]] Origin anything_in(int index) const;

  const ptx::Function* function_;
  std::map<std::string_view, const ptx::Variable*> symbols_;
  std::map<const ptx::Variable*, Word> parameter_offsets_;
  std::vector<Origin> registers_;
};

}  // namespace kernelscope::emulator::guard
