#include "emulator/ptx/tokens.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "emulator/errors.h"

namespace kernelscope::emulator::ptx {
namespace {

using enum Operand::Kind;

constexpr int kMaxExpressionNesting = 64;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         letter == '$' || letter == '%' || letter == '.';
}

template <typename T>
bool read_whole(std::string_view text, T& value, auto format) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  return error == std::errc() && end == text.data() + text.size();
}

/// 0 for anything that is not a binary operator.
int precedence_of(std::string_view token) {
  if (token == "*" || token == "/") return 5;
  if (token == "+" || token == "-") return 4;
  if (token == "<<" || token == ">>") return 3;
  if (token == "&") return 2;
  return token == "|" || token == "^" ? 1 : 0;
}

Word combine(char sign, Word a, Word b) {
  switch (sign) {
    case '*': return a * b;
    case '/': return b == 0 ? 0 : a / b;
    case '+': return a + b;
    case '-': return a - b;
    case '<': return a << (b % 64);
    case '>': return a >> (b % 64);
    case '&': return a & b;
    case '|': return a | b;
    default: return a ^ b;
  }
}

}  // namespace

void Tokens::skip_blanks() {
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    if (static_cast<unsigned char>(rest[0]) <= ' ') {
      ++at_;
    } else if (rest.starts_with("//")) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (rest.starts_with("/*")) {
      at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
    } else {
      return;
    }
  }
}

std::size_t Tokens::end_of_word() const {
  const bool is_directive = text_[at_] == '.';
  const bool is_decimal = is_digit(text_[at_]);
  std::size_t end = at_ + 1;
  for (; end < text_.size(); ++end) {
    const std::string_view rest = text_.substr(end);
    // Directives may be written with no space between them, as in ".reg.b32".
    if (is_directive && rest[0] == '.') break;
    if (rest.starts_with("::")) {
      ++end;
    } else if (!is_in_word(rest[0])) {
      const bool is_exponents_sign = is_decimal && (rest[0] == '-' || rest[0] == '+') &&
                                     (text_[end - 1] | ' ') == 'e' &&
                                     text_.substr(at_, end - at_).find_first_of("xXfFdD") == std::string_view::npos;
      if (!is_exponents_sign) break;
    }
  }
  return end;
}

void Tokens::advance() {
  last_end_ = at_;
  skip_blanks();
  const std::string_view rest = text_.substr(at_);
  std::size_t end = std::min(at_ + 1, text_.size());
  if (rest.starts_with('"')) {
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, text_.size());
  } else if (rest.starts_with("<<") || rest.starts_with(">>")) {
    ++end;
  } else if (!rest.empty() && is_in_word(rest[0])) {
    end = end_of_word();
  }
  token_ = text_.substr(at_, end - at_);
  at_ = end;
}

std::string_view Tokens::next() {
  if (is_at_end()) fail("it ends too early");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) fail("expected '" + std::string(token) + "'");
}

void Tokens::skip_past(std::string_view token) {
  while (!accept(token)) next();
}

std::string_view Tokens::name() {
  if (is_at_end() || !is_in_word(token_[0]) || is_at_number() || token_[0] == '.') fail("expected a name");
  return next();
}

std::string Tokens::string() {
  if (token_.size() < 2 || token_[0] != '"') fail("expected a string");
  const std::string_view quoted = next();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    // A byte outside ASCII is written as a backslash and three octal digits.
    unsigned char byte = 0;
    if (quoted[i] == '\\' && read_whole(quoted.substr(i + 1, 3), byte, 8)) {
      text += static_cast<char>(byte);
      i += 3;
    } else {
      text += quoted[quoted[i] == '\\' ? ++i : i];
    }
  }
  return text;
}

Word Tokens::count(Word most) {
  const Operand number = literal();
  if (number.kind != kInteger || number.value > most) fail("expected a whole number up to " + std::to_string(most));
  return number.value;
}

Operand Tokens::literal() {
  if (accept("WARP_SZ")) return {.kind = kInteger, .value = 32};
  if (!is_at_number()) fail("expected a number");
  std::string_view digits = token_;
  const char prefix = digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | ' ') : '0';
  Operand number{.kind = kInteger};
  bool is_read = false;
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? kFloat : kDouble;
    is_read = read_whole(digits.substr(2), number.value, 16);
  } else if (prefix != 'x' && digits.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    is_read = read_whole(digits, value, std::chars_format::general);
    number = {.kind = kDouble, .value = std::bit_cast<Word>(value)};
  } else {
    if (digits.ends_with('U')) digits.remove_suffix(1);
    const int base = digits[0] == '0' ? 8 : 10;
    is_read = prefix == 'x' || prefix == 'b' ? read_whole(digits.substr(2), number.value, prefix == 'x' ? 16 : 2)
                                             : read_whole(digits, number.value, base);
  }
  if (!is_read) fail("this is not a number");
  advance();
  return number;
}

// NOLINTBEGIN(misc-no-recursion): the depth is limited.
Operand Tokens::factor(int depth) {
  if (depth > kMaxExpressionNesting) fail("the expression is nested too deeply");
  if (accept("+")) return factor(depth + 1);
  if (accept("~")) return {.kind = kInteger, .value = ~factor(depth + 1).value};
  if (accept("-")) {
    Operand number = factor(depth + 1);
    number.value =
        number.kind == kInteger ? -number.value : number.value ^ (Word{1} << (number.kind == kFloat ? 31 : 63));
    return number;
  }
  if (!accept("(")) return literal();
  Operand inner = expression(0, depth + 1);
  expect(")");
  return inner;
}

Operand Tokens::expression(int min_precedence, int depth) {
  Operand left = factor(depth);
  while (precedence_of(token_) > min_precedence) {
    const std::string_view sign = next();
    const Operand right = expression(precedence_of(sign), depth + 1);
    if (left.kind != kInteger || right.kind != kInteger) fail("only integers may be combined");
    left.value = combine(sign[0], left.value, right.value);
  }
  return left;
}
// NOLINTEND(misc-no-recursion)

void Tokens::fail(const std::string& why) const {
  constexpr std::size_t kMaxQuoteLength = 40;
  const auto line = 1 + std::count(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(at_), '\n');
  throw Unsupported("cannot read line " + std::to_string(line) + " of the PTX, at '" +
                    std::string(token_.substr(0, kMaxQuoteLength)) + "': " + why);
}

Word bits_of(const Operand& constant, Type type) {
  if (type != kF32 && type != kF64) return constant.value;
  if (constant.kind == (type == kF32 ? kFloat : kDouble)) return constant.value;
  auto value = static_cast<double>(static_cast<std::int64_t>(constant.value));
  if (constant.kind == kFloat) value = std::bit_cast<float>(static_cast<std::uint32_t>(constant.value));
  if (constant.kind == kDouble) value = std::bit_cast<double>(constant.value);
  return type == kF64 ? std::bit_cast<Word>(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace kernelscope::emulator::ptx
