#include "app/io/table/body_table.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "app/io/table/body_fields.h"
#include "app/io/table/table_text.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr const auto& kFields = kBodyFieldNames;
/// In the order of preference, where two split a line equally well.
constexpr std::array kSeparators{';', ',', '\t', ' '};
constexpr std::size_t kMaxRemarks = 5;
constexpr std::size_t kMaxLinesAbove = 10'000;

/// Which cell holds each field.
struct Columns {
  std::array<std::size_t, kFields.size()> of{};
  std::size_t width = 0;
};

/// Such as "vx" for "V_x (km/s)".
std::string plain_name(std::string_view cell) {
  std::string name = lower_case(trimmed(cell.substr(0, cell.find_first_of("([/"))));
  std::erase_if(name, [](char letter) { return letter == '_' || letter == ' ' || letter == '#' || letter == ':'; });
  if (name.starts_with("pos")) name.erase(0, 3);
  if (name.starts_with("vel")) name.erase(1, 2);
  return name == "m" ? "mass" : name;
}

bool is_field(const std::string& name) { return std::ranges::count(kFields, name) != 0; }

Cells names_in(Line line) {
  Cells best;
  for (const char separator : kSeparators) {
    Cells names = split(line.text.substr(line.is_comment() ? line.text.find('#') + 1 : 0), separator);
    std::ranges::transform(names, names.begin(), plain_name);
    if (separator == ' ') std::erase(names, "");  // units that stood apart
    if (std::ranges::count_if(names, is_field) > std::ranges::count_if(best, is_field)) best = std::move(names);
  }
  return best;
}

/// Without a comment at its end. A spreadsheet's error, such as #N/A, is a cell.
std::string_view content_of(Line line) {
  const std::size_t mark = line.text.find('#');
  const bool ends_line = mark != std::string_view::npos && Line{line.text.substr(mark)}.is_comment();
  return line.text.substr(0, ends_line ? mark : std::string_view::npos);
}

char separator_of(Line line) {
  const auto score = [&](char separator) {
    const Cells cells = split(content_of(line), separator);
    // Tabs that only line numbers up leave empty cells between them.
    const auto gaps =
        separator == '\t' ? std::count(std::ranges::find_if_not(cells, &std::string::empty), cells.end(), "") : 0;
    return std::pair(std::ranges::count_if(cells, is_number), -gaps);
  };
  return std::ranges::max(kSeparators, {}, score);
}

/// A title may hold some numbers, and some files start with their count of bodies.
bool looks_like_row(Line line) {
  const Cells cells = split(content_of(line), separator_of(line));
  const auto numbers = std::ranges::count_if(cells, is_number);
  const auto words = std::ssize(cells) - numbers - std::ranges::count(cells, "");
  return numbers >= 3 && (numbers > words || numbers + words >= std::ssize(kFields));
}

Columns unnamed_columns(Line row, const Cells& cells) {
  const auto margin = static_cast<std::size_t>(std::ranges::find_if_not(cells, &std::string::empty) - cells.begin());
  const std::size_t filled = cells.size() - margin;
  if (filled != kFields.size() && filled != kFields.size() + 1) {
    throw InputError(fmt::format(
        "line {} has {} columns; with no header it needs mass, x, y, z, vx, vy, vz, and may have an id first",
        row.number, filled));
  }
  Columns columns{.width = cells.size()};
  std::iota(columns.of.begin(), columns.of.end(), cells.size() - kFields.size());
  return columns;
}

Columns named_columns(Line header, Line row, const Cells& cells) {
  Cells names = names_in(header);
  // A comment may have other words around the names.
  if (header.is_comment() && names.size() != cells.size())
    std::erase_if(names, [](const std::string& name) { return !is_field(name) && name != "id"; });
  // R writes a first column of row numbers, and gives it no name in the header.
  if (names.size() + 1 == cells.size()) names.insert(names.begin(), "");
  Columns columns{.width = names.size()};
  for (std::size_t field = 0; field < kFields.size(); ++field) {
    const auto count = std::ranges::count(names, kFields.at(field));
    if (count != 1) {
      throw InputError(fmt::format("the header on line {} has {} column called {}", header.number,
                                   count == 0 ? "no" : "more than one", kFields.at(field)));
    }
    columns.of.at(field) = std::ranges::find(names, kFields.at(field)) - names.begin();
  }
  if (cells.size() > names.size())
    throw InputError(
        fmt::format("line {} has {} columns, but the header names {}", row.number, cells.size(), names.size()));
  return columns;
}

nbody::Body body_in(Line row, Cells cells, const Columns& columns, DecimalMarks& marks) {
  if (cells.size() > columns.width)
    throw InputError(about_cell(row, cells.size() - 1, cells.back(), "is past the last column"));
  cells.resize(columns.width);
  BodyFields v{};
  for (std::size_t field = 0; field < kFields.size(); ++field) {
    const std::size_t column = columns.of.at(field);
    const auto refuse = [&](std::string_view problem) {
      throw InputError(about_cell(row, column, cells[column], problem));
    };
    if (cells[column].empty()) refuse(fmt::format("is empty where {} should be", kFields.at(field)));
    v.at(field) = value_of(cells[column]).value_or(NAN);
    if (!std::isfinite(v.at(field))) refuse("is not a finite number");
    if (v[0] < 0) refuse("is a negative mass");
    marks.note(row, column, cells[column]);
  }
  return {v[0], {v[1], v[2], v[3]}, {v[4], v[5], v[6]}};
}

/// Whether a cell is a spreadsheet's label for a row of sums or means, such as "Total", "Grand total:" or "Summe".
bool names_totals(const std::string& cell) {
  static const std::set<std::string, std::less<>> words{"total",  "totals",  "subtotal", "sum",   "sums",
                                                        "mean",   "average", "avg",      "summe", "gesamt",
                                                        "totale", "totaal",  "somme",    "suma",  "Σ"};
  if (cell.empty() || (cell.front() >= '+' && cell.front() <= '9')) return false;
  const std::string label = lower_case(cell);
  for (std::string_view rest = label; !rest.empty();) {
    if (words.contains(take_until(rest, " :=.()"))) return true;
  }
  return false;
}

/// Whether the last body is, in every field, the sum of two or more others, as far as typed digits can show it.
bool ends_with_sums(std::span<const nbody::Body> bodies) {
  constexpr double kTypedPrecision = 5e-3;
  if (bodies.size() < 3) return false;
  BodyFields sums{};
  BodyFields sizes{};
  for (const nbody::Body& body : bodies.first(bodies.size() - 1)) {
    for (std::size_t i = 0; const double value : fields_of(body)) {
      sums.at(i) += value;
      sizes.at(i) = std::max(sizes.at(i), std::abs(value));
      ++i;
    }
  }
  const BodyFields last = fields_of(bodies.back());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (std::abs(last.at(i) - sums.at(i)) > kTypedPrecision * std::max(sizes.at(i), std::abs(sums.at(i)))) return false;
  }
  return sums[0] > 0;
}

/// Returns the first row. After a header that is no comment, the next line is a row whatever it holds.
Line skip_to_rows(std::string_view& text, std::size_t& number, std::optional<Line>& header) {
  for (std::size_t above = 0; above < kMaxLinesAbove; ++above) {
    const std::optional<Line> line = take_line(text, number);
    if (!line) break;
    const auto fields = std::ranges::count_if(names_in(*line), is_field);
    if (fields >= (line->is_comment() ? std::ssize(kFields) : 4)) {
      header = line;
    } else if (!line->is_comment() && (looks_like_row(*line) || (header && !header->is_comment()))) {
      return *line;
    }
  }
  throw InputError("has no rows of mass, x, y, z, vx, vy, vz");
}

}  // namespace

std::string_view above_body_rows(std::string_view text) {
  std::string_view rest = plain_text(text);
  std::size_t number = 0;
  std::optional<Line> header;
  const Line first = skip_to_rows(rest, number, header);
  // A byte order mark is no line of its own.
  return text.substr(0, first.number == 1 ? 0 : first.text.data() - text.data());
}

std::vector<nbody::Body> decode_body_table(std::string_view text, std::vector<std::string>& remarks) {
  text = plain_text(text);
  std::size_t number = 0;
  std::optional<Line> header;
  const Line first = skip_to_rows(text, number, header);
  const char separator = separator_of(first);
  const Cells first_cells = split(content_of(first), separator);
  const Columns columns = header ? named_columns(*header, first, first_cells) : unnamed_columns(first, first_cells);

  std::vector<nbody::Body> bodies;
  DecimalMarks marks(separator);
  Line last = first;
  for (std::optional<Line> row = first; row; row = take_line(text, number)) {
    if (row->is_comment()) continue;
    Cells cells = split(content_of(*row), separator);
    // Typed rows mix tabs and spaces.
    if (separator == '\t' && cells.size() != columns.width && !first_cells.front().empty())
      cells = split(content_of(*row), ' ');
    if (const auto label = std::ranges::find_if(cells, names_totals); label != cells.end()) {
      if (remarks.size() < kMaxRemarks)
        remarks.push_back(fmt::format("line {}, {:?}, is not a body and is skipped", row->number, *label));
      continue;
    }
    last = *row;
    bodies.push_back(body_in(*row, std::move(cells), columns, marks));
  }
  marks.require_unambiguous();
  if (ends_with_sums(bodies)) {
    throw InputError(
        fmt::format("line {} is the sum of the rows above it; delete it or, if it is a body, move it up", last.number));
  }
  return bodies;
}

}  // namespace kernelscope
