#include "emulator/ptx/scopes.h"

#include <charconv>

namespace kernelscope::emulator::ptx {

Operand registers_from(int first, int vector_length) {
  if (vector_length == 1) return {.kind = Operand::Kind::kRegister, .index = first};
  Operand list{.kind = Operand::Kind::kList};
  for (int i = 0; i < vector_length; ++i) list.parts.push_back({.kind = Operand::Kind::kRegister, .index = first + i});
  return list;
}

void Scopes::open(std::size_t first_instruction) { scopes_.emplace_back().first_instruction = first_instruction; }

void Scopes::close(Function& function) {
  const Scope& scope = scopes_.back();
  const auto resolve = [&](Operand& operand) {
    const auto label = operand.kind == Operand::Kind::kSymbol ? scope.labels.find(operand.name) : scope.labels.end();
    if (label != scope.labels.end()) operand = {.kind = Operand::Kind::kLabel, .index = label->second};
  };
  if (!scope.labels.empty()) {
    for (std::size_t i = scope.first_instruction; i < function.body.size(); ++i) {
      for (Operand& operand : function.body[i].operands) resolve(operand);
    }
    for (auto& [name, targets] : function.branch_tables) {
      for (Operand& target : targets) resolve(target);
    }
  }
  scopes_.pop_back();
}

void Scopes::declare(std::string_view name, Operand meaning) { scopes_.back().names[name] = std::move(meaning); }

void Scopes::declare_numbered(std::string_view prefix, int first, int count, int vector_length) {
  scopes_.back().numbered[prefix] = {first, count, vector_length};
}

void Scopes::declare_label(std::string_view name, std::size_t instruction) {
  scopes_.back().labels[name] = static_cast<int>(instruction);
}

std::optional<Operand> Scopes::find_whole(std::string_view name) const {
  const std::string_view prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
  int number = -1;
  std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const Scope* scope = &scopes_[depth];
    if (const auto found = scope->names.find(name); found != scope->names.end()) return found->second;
    const auto range = scope->numbered.find(prefix);
    if (range != scope->numbered.end() && number >= 0 && number < range->second.count)
      return registers_from(range->second.first + (number * range->second.vector_length), range->second.vector_length);
  }
  return std::nullopt;
}

std::optional<Operand> Scopes::find(std::string_view name) const {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return find_whole(name);
  const std::optional<Operand> vector = find_whole(name.substr(0, dot));
  const std::size_t letter =
      dot + 2 == name.size() ? std::string_view("xyzwrgba").find(name.back()) : std::string_view::npos;
  if (!vector || letter == std::string_view::npos || letter % 4 >= vector->parts.size()) return std::nullopt;
  return vector->parts[letter % 4];
}

}  // namespace kernelscope::emulator::ptx
