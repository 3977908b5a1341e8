#include "app/io/table/matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// A comma is a decimal mark if something else separates the numbers and the comma is inside a number.
std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string_view> words = split_words(line, " \t;\"[]");
  const auto is_decimal = [](std::string_view word) {
    return std::ranges::count(word, ',') <= 1 && !word.starts_with(',') && !word.ends_with(',') &&
           (word.find(',') == std::string_view::npos || word.find('.') == std::string_view::npos);
  };
  if (words.size() < 2 || !std::ranges::all_of(words, is_decimal)) words = split_words(line, " \t;\"[],");
  std::vector<std::string> cells(words.begin(), words.end());
  for (std::string& cell : cells) std::ranges::replace(cell, ',', '.');
  return cells;
}

}  // namespace

std::vector<double> decode_matrix(std::string_view text) {
  text = without_byte_order_mark(text);
  if (text.find('\0') != std::string_view::npos) throw InputError("is not plain text; save it as UTF-8");
  const std::string_view line_end = line_end_of(text);
  std::vector<double> numbers;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = take_until(text, line_end);
    const std::vector<std::string> cells = cells_of(trimmed(take_until(line, "#")));
    const auto numeric_cells =
        std::ranges::count_if(cells, [](const std::string& cell) { return signed_number_from(cell).has_value(); });
    if (numbers.empty() && 2 * numeric_cells <= std::ssize(cells)) continue;  // a title
    for (const std::string& cell : cells) {
      const std::optional<double> value = signed_number_from(cell);
      if (!value)
        throw InputError(fmt::format("line {}: {:?} is not a number", number, cell.substr(0, kMaxExcerptLength)));
      numbers.push_back(*value);
    }
  }
  return numbers;
}

}  // namespace kernelscope
