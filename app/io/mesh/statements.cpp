#include "app/io/mesh/statements.h"

#include <fmt/format.h>

#include <cmath>

#include "app/io/table/table_text.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const std::string_view word(line.begin(), std::ranges::find_if(line, is_blank));
  line = {std::find_if_not(line.begin() + word.size(), line.end(), is_blank), line.end()};
  return word;
}

std::optional<double> decimal_from(std::string_view word) {
  if (const std::optional<double> number = number_from<double>(word)) return number;
  if (word.find(".#") != std::string_view::npos) return NAN;  // such as 1.#QNAN, from Microsoft's C library
  return value_of(std::string(word));
}

Statements::Statements(std::string_view text)
    : text_(without_byte_order_mark(text)), has_last_line_end_(text.ends_with('\n') || text.ends_with('\r')) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) throw InputError("is not UTF-8 text");
}

bool Statements::next() {
  const auto take_line = [this] {
    ++line_number_;
    return trimmed(take_text_line(text_));
  };
  for (rest_ = {}; rest_.empty(); rest_ = take_line()) {
    if (text_.empty()) return false;
  }
  if (rest_.ends_with('\\') && !rest_.starts_with('#')) {
    for (joined_ = rest_; joined_.ends_with('\\'); joined_ += take_line()) joined_.back() = ' ';
    rest_ = trimmed(joined_);
  }
  typed_keyword_ = take_word(rest_);
  keyword_ = lower_case(typed_keyword_.substr(0, kMaxExcerptLength));
  values_ = rest_;
  return true;
}

std::string_view Statements::word() { return rest_.starts_with('#') ? "" : take_word(rest_); }

std::optional<double> Statements::number() {
  if (rest_.empty()) return std::nullopt;
  std::string_view rest = rest_;
  const std::optional<double> value = decimal_from(take_word(rest));
  if (value) rest_ = rest;
  return value;
}

Vec3d Statements::three_numbers() {
  const std::optional<double> x = number();
  const std::optional<double> y = number();
  const std::optional<double> z = number();
  if (!x || !y || !z) refuse("needs three numbers with spaces between");
  return {*x, *y, *z};
}

void Statements::refuse(std::string_view problem) const {
  throw InputError(fmt::format("line {}: {} {:?} {}", line_number_, typed_keyword_.substr(0, kMaxExcerptLength),
                               values_.substr(0, kMaxExcerptLength), problem));
}

}  // namespace kernelscope
