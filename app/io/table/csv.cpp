#include "app/io/table/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>

#include "app/io/table/table_text.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// The comma comes last because it may also be a decimal mark.
char separator_in(std::string_view line) {
  for (const char separator : {';', '\t'}) {
    if (split(line, separator) != split(line, '\n')) return separator;
  }
  return ',';
}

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

void check_names(Line header, const Cells& names, std::size_t margin) {
  std::set<std::string> seen;
  for (std::size_t column = margin; column < names.size(); ++column) {
    const std::string name = lower_case(names[column]);
    if (name.empty()) throw InputError(fmt::format("line {}, column {}: has no name", header.number, column + 1));
    if (!seen.insert(name).second) throw InputError(about_cell(header, column, name, "is there twice"));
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
  text = plain_text(text);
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
  marks.require_unambiguous();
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
