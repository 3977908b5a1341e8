#include "app/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "app/io/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using Cells = std::vector<std::string>;

/// Spreadsheets write #N/A, #DIV/0! or ##### for a value, and such a row must not vanish as a comment.
bool starts_with_error_cell(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t\""));
  if (cell.find_first_not_of('#') == std::string_view::npos) return cell.size() > 1 && cell.size() < line.size();
  return cell.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == std::string_view::npos;
}

struct Line {
  std::string_view text;
  std::size_t number = 0;

  [[nodiscard]] bool is_comment() const {
    const std::string_view content = trimmed(text.substr(text.starts_with('"') ? 1 : 0));
    return content.starts_with('#') && !starts_with_error_cell(content);
  }
};

std::string about_cell(Line line, std::size_t column, std::string_view cell, std::string_view problem) {
  return fmt::format("line {}, column {}: {:?} {}", line.number, column + 1, cell.substr(0, kLongestQuotation),
                     problem);
}

/// The next line that holds more than separators.
std::optional<Line> take_line(std::string_view& text, std::size_t& number) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    ++number;
    if (line.find_first_not_of(" \t,;\"") != std::string_view::npos) return Line{line, number};
  }
  return std::nullopt;
}

/// Without the empty cells that spreadsheets add on the right.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  char previous = 0;
  for (const char letter : line) {
    if (letter == '"') {
      if (!quoted && previous == '"') cells.back() += letter;
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
    previous = letter;
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// The comma comes last because it may also be a decimal mark.
char separator_in(std::string_view line) {
  for (const char separator : {';', '\t'}) {
    if (split(line, separator) != split(line, '\n')) return separator;
  }
  return ',';
}

std::optional<double> value_of(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return signed_number_from(cell);
}

bool is_number(const std::string& cell) { return value_of(cell).has_value(); }

/// The header is the last line without numbers above the first row of numbers. Failing that it is the last comment
/// there, which is how NumPy writes it.
Line find_header(std::string_view text) {
  std::optional<Line> header;
  std::optional<Line> comment;
  std::size_t number = 0;
  while (const auto line = take_line(text, number)) {
    if (line->is_comment()) {
      comment = Line{line->text.substr(line->text.find('#') + 1), number};
      continue;
    }
    const Cells cells = split(line->text, separator_in(line->text));
    if (std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty() || is_number(cell); })) break;
    if (std::ranges::none_of(cells, is_number)) header = line;
  }
  if (header) return *header;
  if (comment) return *comment;
  throw InputError("the table has no header that names its columns");
}

/// Makes sure that no point or comma in a number was a thousands separator.
class DecimalMarks {
 public:
  explicit DecimalMarks(char separator) : usual_(separator == ';' ? ',' : '.') {}

  void note(Line line, std::size_t column, std::string_view cell) {
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos) return;
    if (mark_ == 0) {
      mark_ = cell[at];
      doubt_ = about_cell(line, column, cell, "may hold a thousands separator; save the numbers without one");
    }
    if (cell[at] != mark_) {
      throw InputError(about_cell(line, column, cell, "has another decimal mark than the numbers before it"));
    }
    const std::size_t first_digit = cell.find_first_not_of("+-");
    const bool may_group =
        at > first_digit && at - first_digit <= 3 && cell[first_digit] != '0' && cell.size() == at + 4;
    if (mark_ == usual_ || !may_group) doubt_.clear();
  }

  void require_certain() const {
    if (!doubt_.empty()) throw InputError(doubt_);
  }

 private:
  char usual_;
  char mark_ = 0;
  std::string doubt_;
};

void check_names(Line header, const Cells& names, std::size_t margin) {
  Cells seen;
  for (std::size_t column = margin; column < names.size(); ++column) {
    const std::string name = lower_case(names[column]);
    if (name.empty()) throw InputError(fmt::format("line {}, column {}: has no name", header.number, column + 1));
    if (std::ranges::count(seen, name) != 0) throw InputError(about_cell(header, column, name, "is there twice"));
    seen.push_back(name);
  }
}

std::string quoted_if_needed(const std::string& name) {
  if (name.find_first_of(",;\t\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

Table decode_csv(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw InputError("is not UTF-8 text; save it as \"CSV UTF-8\"");
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const Line header = find_header(text);
  const char separator = separator_in(header.text);
  const Cells names = split(header.text, separator);
  // Unnamed columns on the left are a sheet's margin, or the row numbers of pandas and R.
  const auto first_name = std::ranges::find_if_not(names, &std::string::empty);
  const std::size_t margin = first_name - names.begin();
  check_names(header, names, margin);

  Table table{{first_name, names.end()}, {}};
  DecimalMarks marks(separator);
  std::size_t number = 0;
  while (const auto line = take_line(text, number)) {
    if (number <= header.number || line->is_comment()) continue;
    Cells cells = split(line->text, separator);
    if (cells.size() > names.size()) {
      throw InputError(about_cell(*line, cells.size() - 1, cells.back(),
                                  fmt::format("has no name in the header on line {}", header.number)));
    }
    cells.resize(names.size());
    for (std::size_t column = margin; column < cells.size(); ++column) {
      const auto value = value_of(cells[column]);
      if (!value) throw InputError(about_cell(*line, column, cells[column], "is not a number"));
      marks.note(*line, column, cells[column]);
      table.cells.push_back(*value);
    }
  }
  marks.require_certain();
  return table;
}

std::string encode_csv(const Table& table) {
  const std::size_t width = table.columns.size();
  const auto ending = [width](std::size_t index) { return (index + 1) % width == 0 ? '\n' : ','; };
  std::string text;
  for (std::size_t i = 0; i < width; ++i) text += quoted_if_needed(table.columns[i]) + ending(i);
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    fmt::format_to(std::back_inserter(text), "{}{}", table.cells[i], ending(i));
  }
  return text;
}

}  // namespace kernelscope
