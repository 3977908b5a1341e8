#include "app/io/table/table_text.h"

#include <fmt/format.h>

#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// Spreadsheets write #N/A, #DIV/0! or ##### for a value, and such a row must not vanish as a comment.
bool starts_with_error_cell(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t\""));
  if (cell.find_first_not_of('#') == std::string_view::npos) return cell.size() > 1 && cell.size() < line.size();
  return cell.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == std::string_view::npos;
}

}  // namespace

bool Line::is_comment() const {
  const std::string_view content = trimmed(text.substr(text.starts_with('"') ? 1 : 0));
  return content.starts_with('#') && !starts_with_error_cell(content);
}

std::string_view plain_text(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) throw InputError("is not UTF-8 text; save it as \"CSV UTF-8\"");
  return without_byte_order_mark(bytes);
}

std::string about_cell(Line line, std::size_t column, std::string_view cell, std::string_view problem) {
  return fmt::format("line {}, column {}: {:?} {}", line.number, column + 1, cell.substr(0, kMaxExcerptLength),
                     problem);
}

std::optional<Line> take_line(std::string_view& text, std::size_t& number) {
  constexpr std::size_t kMaxLineLength = 1 << 16;
  while (!text.empty()) {
    const std::string_view line = take_text_line(text, kMaxLineLength + 1);
    if (line.size() > kMaxLineLength)
      throw PastLimit(fmt::format("line {} is longer than the limit of 64 KiB", number + 1));
    ++number;
    if (line.find_first_not_of(kRowPadding) != std::string_view::npos) return Line{line, number};
  }
  return std::nullopt;
}

Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  char previous = 0;
  for (const char letter : line) {
    if (letter == '"') {
      if (!quoted && previous == '"') cells.back() += letter;
      quoted = !quoted;
    } else if (!quoted && (letter == separator || (separator == ' ' && letter == '\t'))) {
      if (separator != ' ' || !cells.back().empty()) cells.emplace_back();
    } else {
      cells.back() += letter;
    }
    previous = letter;
  }
  for (std::string& cell : cells) {
    if (const std::string_view bare = trimmed(cell); bare.size() < cell.size()) cell = std::string(bare);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> value_of(std::string cell) {
  for (char& letter : cell) {
    if (letter == ',') letter = '.';
    if (letter == 'd' || letter == 'D') letter = 'e';
  }
  return signed_number_from(cell);
}

void DecimalMarks::note(Line line, std::size_t column, std::string_view cell) {
  const std::size_t at = cell.find_first_of(".,");
  if (at == std::string_view::npos) return;
  if (mark_ == 0) {
    mark_ = cell[at];
    ambiguity_error_ = about_cell(line, column, cell, "may hold a thousands separator; save the numbers without one");
  }
  if (cell[at] != mark_) {
    throw InputError(about_cell(line, column, cell, "has another decimal mark than the numbers before it"));
  }
  const std::size_t first_digit = cell.find_first_not_of("+-");
  const bool may_group = at > first_digit && at - first_digit <= 3 && cell[first_digit] != '0' && cell.size() == at + 4;
  if (mark_ == expected_mark_ || !may_group) ambiguity_error_.clear();
}

void DecimalMarks::require_unambiguous() const {
  if (!ambiguity_error_.empty()) throw InputError(ambiguity_error_);
}

}  // namespace kernelscope
