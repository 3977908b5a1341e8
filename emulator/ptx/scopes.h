// The names that a function declares. Each pair of braces opens a scope, and inline assembly relies on that.
#pragma once

#include <optional>
#include <unordered_map>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::ptx {

/// An operand for the register with index `first` or, for a vector, for the list of registers that starts there.
Operand registers_from(int first, int vector_length);

class Scopes {
 public:
  /// The body's instructions from `first_instruction` on belong to the new scope.
  void open(std::size_t first_instruction);
  /// Resolves the scope's branches to its labels. That has to wait until now, since a branch may come before its label.
  void close(Function& function);
  [[nodiscard]] std::size_t depth() const { return scopes_.size(); }

  void declare(std::string_view name, Operand meaning);
  /// "%r<3>" declares %r0, %r1 and %r2, which are the registers from `first` on.
  void declare_numbered(std::string_view prefix, int first, int count, int vector_length);
  void declare_label(std::string_view name, std::size_t instruction);

  /// A register, a part of a vector register such as "v.x", or a variable.
  [[nodiscard]] std::optional<Operand> find(std::string_view name) const;

 private:
  struct Numbered {
    int first;
    int count;
    int vector_length;
  };
  struct Scope {
    std::size_t first_instruction = 0;
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, Numbered> numbered;
    std::unordered_map<std::string_view, int> labels;
  };

  [[nodiscard]] std::optional<Operand> find_whole(std::string_view name) const;

  std::vector<Scope> scopes_;
};

}  // namespace kernelscope::emulator::ptx
