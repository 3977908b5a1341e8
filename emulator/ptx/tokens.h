// Splits PTX into words, numbers, strings and punctuation.
#pragma once

#include <string>
#include <string_view>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::ptx {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) { advance(); }

  /// A word includes its dots, so "ld.global.f32" and "%tid.x" are one token each. It is empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool is_at_end() const { return token_.empty(); }
  [[nodiscard]] bool is_at_number() const { return !is_at_end() && token_[0] >= '0' && token_[0] <= '9'; }
  /// Where the token that peek() returns starts in the text.
  [[nodiscard]] std::size_t offset() const { return at_ - token_.size(); }
  /// Where the token before that one ends.
  [[nodiscard]] std::size_t last_end() const { return last_end_; }

  std::string_view next();
  /// Moves on only if the next token is `token`.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// Skips up to and including `token`.
  void skip_past(std::string_view token);

  std::string_view name();
  std::string string();
  /// A whole number from 0 to `most`.
  Word count(Word most);
  /// A number, or integer arithmetic on numbers, as inline assembly may have.
  Operand constant() { return expression(0, 0); }

  [[noreturn]] void fail(const std::string& why) const;

 private:
  void advance();
  void skip_blanks();
  [[nodiscard]] std::size_t end_of_word() const;
  Operand literal();
  Operand factor(int depth);
  Operand expression(int min_precedence, int depth);

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t last_end_ = 0;
  std::string_view token_;
};

/// The bits that a constant has as a value of `type`.
Word bits_of(const Operand& constant, Type type);

}  // namespace kernelscope::emulator::ptx
