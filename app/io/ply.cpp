#include "app/io/ply.h"

#include <fmt/format.h>

#include "app/io/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::string singly_spaced(std::string line) {
  std::ranges::replace(line, '\t', ' ');
  const auto spare = std::ranges::unique(line, [](char first, char second) { return first == ' ' && second == ' '; });
  line.erase(spare.begin(), spare.end());
  return line;
}

void require_readable_header(std::string_view ply) {
  constexpr std::string_view kEnd = "\nend_header";
  const std::size_t end = ply.find(kEnd);
  if (end == std::string_view::npos || ply.find('\n', end + 1) == std::string_view::npos)
    throw InputError("the PLY's header has no end");
  if (ply.substr(0, end).find("element tristrips") != std::string_view::npos)
    throw InputError("Assimp misreads a PLY of triangle strips; save it with faces");
  if (ply.substr(end + kEnd.size()).starts_with("\n\n"))
    throw InputError("Assimp misreads a binary PLY whose data starts with the byte 10; save it as text");
}

}  // namespace

std::string tidy_ply(std::string_view bytes) {
  constexpr std::string_view kComment = "comment";
  std::string_view text = without_byte_order_mark(bytes);
  std::string kept;
  std::size_t promised_rows = 0;
  while (!text.empty() && !kept.ends_with("\nend_header\n")) {
    const std::string_view typed = trimmed(take_text_line(text));
    std::string line = singly_spaced(lower_case(typed));
    if (line.starts_with("format") && line.find("binary") != std::string::npos) {
      require_readable_header(bytes);
      return std::string(bytes);
    }
    if (line.starts_with("element"))
      promised_rows += number_from<unsigned>(line.substr(line.rfind(' ') + 1)).value_or(0);
    // A comment can name a texture, so it keeps its case.
    if (line.starts_with(kComment)) line = fmt::format("{}{}", kComment, typed.substr(kComment.size()));
    if (!line.empty()) kept += line + '\n';
  }
  require_readable_header(kept);
  std::size_t rows = 0;
  while (!text.empty()) {
    const std::string_view row = trimmed(take_text_line(text));
    if (row.empty()) continue;
    kept.append(row) += '\n';
    ++rows;
  }
  if (rows < promised_rows)
    throw InputError(fmt::format("is cut short: its header promises {} rows, and it has {}", promised_rows, rows));
  return kept;
}

}  // namespace kernelscope
