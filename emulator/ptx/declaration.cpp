#include "emulator/ptx/declaration.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace kernelscope::emulator::ptx {
namespace {

constexpr Word kMaxVariableBytes = Word{1} << 34;
constexpr Word kMaxAlignment = 1 << 16;

Operand read_symbol(Tokens& tokens) {
  const bool is_generic = tokens.accept("generic");
  if (is_generic) tokens.expect("(");
  Operand symbol{.kind = Operand::Kind::kSymbol, .name = std::string(tokens.name())};
  if (is_generic) tokens.expect(")");
  if (tokens.peek() == "+" || tokens.peek() == "-") symbol.value = tokens.constant().value;
  return symbol;
}

void read_element(Tokens& tokens, Type type, Variable& variable) {
  Relocation relocation{.offset = variable.initial.size(), .bytes = std::min(type.bytes(), 8)};
  Word bits = 0;
  if (!tokens.is_at_number() && tokens.peek() != "-") {
    relocation.symbol = read_symbol(tokens);
    variable.relocations.push_back(relocation);
  } else if (bits = bits_of(tokens.constant(), type); tokens.accept("(")) {
    // 0xFF00(name) stands for the second byte of the name's address.
    relocation.first_byte = std::countr_zero(std::exchange(bits, 0)) / 8 % 8;
    relocation.symbol = read_symbol(tokens);
    variable.relocations.push_back(relocation);
    tokens.expect(")");
  }
  for (int i = 0; i < type.bytes(); ++i, bits >>= 8U) variable.initial.push_back(static_cast<std::uint8_t>(bits));
}

void read_initial_value(Tokens& tokens, Type type, Variable& variable) {
  int depth = 0;
  do {
    while (tokens.accept("{")) ++depth;
    if (tokens.peek() != "}") read_element(tokens, type, variable);
    while (depth > 0 && tokens.accept("}")) --depth;
  } while (depth > 0 && tokens.accept(","));
  if (depth > 0) tokens.fail("expected '}'");
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) tokens.fail("there are more values than the variable holds");
}

}  // namespace

Declaration read_declaration(Tokens& tokens) {
  Declaration declaration;
  bool is_pointer = false;  // the space and alignment after .ptr describe what it points to
  while (tokens.peek().starts_with('.')) {
    const std::string_view word = tokens.peek().substr(1);
    const std::optional<Type> type = type_named(word);
    if (!type && !space_named(word) && word != "align" && word != "ptr" && word != "attribute" && word != "v2" &&
        word != "v4" && word != "v8")
      tokens.fail("the emulator does not know this in a declaration");
    tokens.next();
    if (type) declaration.type = *type;
    if (word[0] == 'v') declaration.vector_length = word[1] - '0';
    if (word == "ptr") is_pointer = true;
    if (word == "align") {
      const Word alignment = tokens.count(kMaxAlignment);
      if (!is_pointer) declaration.alignment = std::bit_ceil(alignment);
    }
    if (word == "attribute") {
      tokens.expect("(");
      declaration.is_managed = tokens.peek() == ".managed";
      tokens.skip_past(")");
    }
  }
  return declaration;
}

Variable read_variable(Tokens& tokens, Space space, const Declaration& declaration) {
  const auto element_bytes = static_cast<Word>(std::max(declaration.type.bytes(), 1)) * declaration.vector_length;
  Variable variable{.name = std::string(tokens.name()),
                    .space = space,
                    .bytes = element_bytes,
                    .alignment = std::max(declaration.alignment, element_bytes),
                    .is_managed = declaration.is_managed};
  while (tokens.accept("[")) {
    variable.bytes *= tokens.peek() == "]" ? 0 : tokens.count(kMaxVariableBytes / std::max<Word>(variable.bytes, 1));
    tokens.expect("]");
  }
  if (tokens.accept("=")) read_initial_value(tokens, declaration.type, variable);
  return variable;
}

}  // namespace kernelscope::emulator::ptx
