#include "app/report/syntax.h"

#include <algorithm>
#include <array>
#include <bit>

#include "app/os/text.h"

namespace kernelscope {
namespace {

// Each word has a space on both sides.
constexpr std::string_view kKeywords =
    " alignas alignof asm auto break case catch class concept const const_cast consteval constexpr continue decltype"
    " default delete do dynamic_cast else enum explicit extern false final for friend goto if inline mutable namespace"
    " new noexcept nullptr operator override private protected public register reinterpret_cast requires return sizeof"
    " static static_assert static_cast struct switch template this throw true try typedef typename union using virtual"
    " volatile while ";
constexpr std::string_view kTypeNames =
    " bool char dim double float half int long longlong short signed uchar uint ulong ulonglong unsigned ushort void"
    " __half __nv_bfloat ";
constexpr std::string_view kCudaVariables = " blockDim blockIdx gridDim threadIdx warpSize ";
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kEndOfBlockComment = "*/";
constexpr std::string_view kEndOfLineComment = "\n";

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_identifier_character(char letter) {
  const auto lower = static_cast<char>(letter | ' ');
  return (lower >= 'a' && lower <= 'z') || is_decimal_digit(letter) || letter == '_' ||
         static_cast<unsigned char>(letter) > 0x7F;
}

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if_not(text, is_identifier_character) - text.begin();
}

/// The bytes of the character that `text` starts with, or 0 if it is not one to show.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length == 0) return (first >= ' ' && first != 0x7F) || first == '\n' ? 1 : 0;
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) return 0;
  unsigned code = first & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = (code << 6U) | (next & 0x3FU);
  }
  constexpr std::array kMinCode{0xA0U, 0x800U, 0x10000U};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  // These make a browser reorder a line, so that it would not show what the compiler has read.
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < kMinCode.at(length - 2) || code > 0x10FFFF || is_surrogate || reorders ? 0 : length;
}

std::size_t quoted_literal_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return text.size();
}

std::size_t number_length(std::string_view text) {
  const std::string_view exponents = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char letter = text[length];
    const bool is_sign = (letter == '+' || letter == '-') && exponents.find(text[length - 1]) != std::string_view::npos;
    if (!is_identifier_character(letter) && letter != '.' && letter != '\'' && !is_sign) break;
  }
  return length;
}

/// Reads a line from left to right. It leaves every name plain.
struct LineScanner {
  std::string_view rest;
  std::string terminator;

  Token take(Syntax syntax, std::size_t length) {
    const Token token{syntax, rest.substr(0, length)};
    rest.remove_prefix(token.text.size());
    return token;
  }

  Token take_through_terminator(std::size_t from) {
    const Syntax syntax = terminator.starts_with(')') ? Syntax::kString : Syntax::kComment;
    const std::size_t end = rest.find(terminator, from);
    const std::size_t length = end == std::string_view::npos ? rest.size() : end + terminator.size();
    if (end != std::string_view::npos) terminator.clear();
    return take(syntax, length);
  }

  Token next() {
    constexpr std::size_t kMaxRawPrefixLength = 19;
    if (!terminator.empty()) return take_through_terminator(0);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      terminator = rest[1] == '*' ? kEndOfBlockComment : kEndOfLineComment;
      return take_through_terminator(2);
    }
    if (rest.starts_with("R\"")) {
      if (const std::size_t open = rest.substr(0, kMaxRawPrefixLength).find('('); open != std::string_view::npos) {
        terminator = ")" + std::string(rest.substr(2, open - 2)) + '"';
        return take_through_terminator(open);
      }
    }
    if (rest[0] == '"' || rest[0] == '\'') return take(Syntax::kString, quoted_literal_length(rest));
    if (is_decimal_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_decimal_digit(rest[1])))
      return take(Syntax::kNumber, number_length(rest));
    if (rest.starts_with("<<<") || rest.starts_with(">>>")) return take(Syntax::kCuda, 3);
    return take(Syntax::kPlain, std::max<std::size_t>(name_length(rest), 1));
  }
};

Syntax syntax_of_name(std::string_view name, std::string_view after) {
  const auto is_among = [](std::string_view words, std::string_view word) {
    return words.find(" " + std::string(word) + " ") != std::string_view::npos;
  };
  if (is_among(kKeywords, name)) return Syntax::kKeyword;
  if (is_among(kTypeNames, name.substr(0, name.find_last_not_of(kDigits) + 1)) || name.ends_with("_t"))
    return Syntax::kType;
  if (is_among(kCudaVariables, name) || name.starts_with("__") ||
      (name.starts_with("atomic") && after.starts_with('(')))
    return Syntax::kCuda;
  return after.starts_with('(') || after.starts_with("<<<") ? Syntax::kFunction : Syntax::kPlain;
}

}  // namespace

std::string legible(std::string_view text, std::size_t max_bytes) {
  constexpr std::size_t kTabStop = 4;
  std::string shown;
  while (!text.empty() && shown.size() < max_bytes) {
    const std::size_t length = character_length(text);
    if (text[0] == '\t') {
      shown.append(kTabStop - (shown.size() % kTabStop), ' ');
    } else {
      shown += length > 0 ? text.substr(0, length) : "\uFFFD";
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? shown : shown + "…";
}

std::string legible_line(std::string_view text, std::size_t max_bytes) {
  std::string line = legible(text, max_bytes);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

SourceText::SourceText(std::string_view text) {
  constexpr std::size_t kMaxLineLength = 1000;
  text = without_byte_order_mark(text);
  const std::string_view line_end = line_end_of(text);
  LineScanner scanner;
  while (!text.empty() && line_count() < kMaxLines) {
    std::string_view line = take_until(text, line_end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines_.push_back({legible(line, kMaxLineLength), scanner.terminator});
    for (scanner.rest = line; !scanner.rest.empty();) scanner.next();
    if (scanner.terminator == kEndOfLineComment && !line.ends_with('\\')) scanner.terminator.clear();
  }
  if (!text.empty()) lines_.push_back({"(the rest of the file is left out)", std::string(kEndOfLineComment)});
}

std::vector<Token> SourceText::tokens(int number) const {
  const Line& line = lines_.at(number - 1);
  LineScanner scanner{line.text, line.terminator};
  std::vector<Token> tokens;
  const auto add = [&](Token token) {
    if (!tokens.empty() && tokens.back().syntax == token.syntax) {
      tokens.back().text = {tokens.back().text.begin(), token.text.end()};
    } else if (!token.text.empty()) {
      tokens.push_back(token);
    }
  };
  if (line.terminator.empty() && trimmed(line.text).starts_with('#')) {
    const std::size_t name = std::min(line.text.find_first_not_of("# "), line.text.size());
    add(scanner.take(Syntax::kDirective, name + name_length(scanner.rest.substr(name))));
    if (tokens.back().text.ends_with("include") && trimmed(scanner.rest).starts_with('<'))
      add(scanner.take(Syntax::kString, scanner.rest.find('>') + 1));
  }
  while (!scanner.rest.empty()) {
    Token token = scanner.next();
    if (token.syntax == Syntax::kPlain && is_identifier_character(token.text[0]))
      token.syntax = syntax_of_name(token.text, scanner.rest);
    add(token);
  }
  return tokens;
}

}  // namespace kernelscope
