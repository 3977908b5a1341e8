// The lines, cells and numbers of a table as people save it, for the readers of tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

using Cells = std::vector<std::string>;

/// A line of only these is a blank row.
inline constexpr std::string_view kRowPadding = " \t,;\"";

struct Line {
  std::string_view text;
  std::size_t number = 0;

  [[nodiscard]] bool is_comment() const;
};

/// Without a byte order mark. Throws InputError for UTF-16 or binary data.
std::string_view plain_text(std::string_view bytes);
/// The next line that holds more than separators.
std::optional<Line> take_line(std::string_view& text, std::size_t& number);
/// Without the empty cells that spreadsheets add on the right. A space stands for any run of blanks.
Cells split(std::string_view line, char separator);
/// With a decimal point or comma, and an exponent after E or, as Fortran writes it, D.
std::optional<double> value_of(std::string cell);
inline bool is_number(const std::string& cell) { return value_of(cell).has_value(); }
std::string about_cell(Line line, std::size_t column, std::string_view cell, std::string_view problem);

/// Makes sure that no point or comma in a number was a thousands separator.
class DecimalMarks {
 public:
  explicit DecimalMarks(char separator) : expected_mark_(separator == ';' ? ',' : '.') {}

  void note(Line line, std::size_t column, std::string_view cell);
  void require_unambiguous() const;

 private:
  char expected_mark_;
  char mark_ = 0;
  std::string ambiguity_error_;
};

}  // namespace kernelscope
