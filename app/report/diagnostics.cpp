#include "app/report/diagnostics.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr int kMaxDetailLines = 3;

/// Removes `opening` and a number from the end of `text`, if they are there.
std::optional<int> take_last_number(std::string_view& text, char opening) {
  const std::size_t start = text.find_last_not_of("0123456789");
  if (start == std::string_view::npos || text[start] != opening) return std::nullopt;
  const std::optional<int> number = number_from<int>(text.substr(start + 1));
  if (number) text = text.substr(0, start);
  return number;
}

/// Removes the line, and any column, from the end of `place`.
std::optional<int> take_line_number(std::string_view& place) {
  if (place.ends_with(')')) {
    place.remove_suffix(1);
    return take_last_number(place, '(');
  }
  const std::optional<int> last = take_last_number(place, ':');
  const std::optional<int> before = take_last_number(place, ':');
  return before ? before : last;
}

/// For text such as "warning #177-D: unused" or "ptxas error   : too much shared data".
std::optional<Diagnostic> parse_severity(std::string_view text) {
  const std::string_view severity = trimmed(text.substr(0, std::min(text.find(':'), text.find(" #"))));
  const bool is_error = severity.ends_with("error") || severity.ends_with("fatal");
  if ((!is_error && !severity.ends_with("warning")) || text.find(':') == std::string_view::npos) return std::nullopt;
  return Diagnostic{.is_error = is_error, .message = std::string(trimmed(text.substr(text.find(':') + 1)))};
}

std::optional<Diagnostic> parse_diagnostic(std::string_view line) {
  std::optional<Diagnostic> without_place = parse_severity(line);
  // A file's name may hold a colon too, so each is tried.
  for (std::size_t at = line.find(": "); at != std::string_view::npos; at = line.find(": ", at + 1)) {
    std::optional<Diagnostic> found = parse_severity(line.substr(at + 2));
    if (!found) continue;
    std::string_view place = line.substr(0, at);
    if (const std::optional<int> number = take_line_number(place)) {
      found->file = place;
      found->line = *number;
      return found;
    }
    if (!without_place) without_place = found;
  }
  const std::size_t linker_error = line.find("undefined reference to");
  if (!without_place && linker_error != std::string_view::npos)
    return Diagnostic{.message = std::string(line.substr(linker_error))};
  return without_place;
}

bool is_caret_line(std::string_view line) {
  return line.find('^') != std::string_view::npos && line.find_first_not_of(" \t\r|^~") == std::string_view::npos;
}

/// A compiler repeats the source's line, and points at a column below it. GCC puts the line's number first.
bool repeats_source(std::string_view line, std::string_view next) {
  const std::size_t start = line.find_first_not_of(" +0123456789");
  return start == std::string_view::npos || line[start] == '|' || is_caret_line(line) || is_caret_line(next);
}

}  // namespace

std::vector<Diagnostic> parse_compiler_log(std::string_view log) {
  constexpr std::size_t kMaxLineLength = 5000;
  std::vector<Diagnostic> all;
  std::set<std::tuple<std::string, int, std::string>> seen;
  int detail_lines_left = 0;
  while (!log.empty()) {
    const std::string_view line = take_text_line(log).substr(0, kMaxLineLength);
    if (line.starts_with(' ') || line.starts_with('\t')) {
      if (detail_lines_left == 0 || repeats_source(line, log.substr(0, log.find('\n')))) continue;
      --detail_lines_left;
      all.back().detail.append(all.back().detail.empty() ? "" : "\n").append(trimmed(line));
      continue;
    }
    const std::optional<Diagnostic> found = parse_diagnostic(line);
    detail_lines_left = 0;
    if (!found || !seen.emplace(found->file, found->line, found->message).second) continue;
    all.push_back(*found);
    detail_lines_left = kMaxDetailLines;
  }
  return all;
}

}  // namespace kernelscope
