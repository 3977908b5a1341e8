// Small operations on ASCII text that several formats share.
#pragma once

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

inline constexpr std::string_view kWhitespace = " \t\r\n\v\f";
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// The most bytes of a user's text that a message quotes.
inline constexpr std::size_t kMaxExcerptLength = 40;

inline std::string lower_case(std::string_view typed) {
  std::string text(typed);
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kWhitespace), text.size()));
  return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Removes from `text` a line and its LF, CR or CRLF, and returns the line. It looks no further than `max_bytes` bytes.
inline std::string_view take_text_line(std::string_view& text, std::size_t max_bytes = std::string_view::npos) {
  const std::string_view start = text.substr(0, max_bytes);
  const std::string_view line(
      start.begin(), std::ranges::find_if(start, [](char letter) { return letter == '\n' || letter == '\r'; }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

/// Removes from `text` what comes before the first of `separators`, and that separator; returns the former.
inline std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// A carriage return ends the lines only of text that has no line feed.
inline std::string_view line_end_of(std::string_view text) {
  return text.find('\n') == std::string_view::npos ? "\r" : "\n";
}

inline std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_until(text, "\n"));
  return lines;
}

/// Splits at any of `separators`, and leaves out empty words.
inline std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = kWhitespace) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = take_until(text, separators);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

/// The first `count` lines, with no final line end, and a note of how many were left out. A very long line is cut.
inline std::string first_lines(std::string_view text, std::size_t count) {
  constexpr std::size_t kMaxLineLength = 1000;
  const std::vector<std::string_view> lines = split_lines(text);
  std::string kept;
  for (std::size_t i = 0; i < std::min(count, lines.size()); ++i) {
    kept.append(i > 0 ? "\n" : "").append(lines[i].substr(0, kMaxLineLength));
  }
  return lines.size() > count ? kept + "\n(" + std::to_string(lines.size() - count) + " more lines)" : kept;
}

/// Nothing unless the whole text is one number that the type can hold.
template <typename Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const char* const first = std::to_address(text.begin());
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(first, last, number);
  if (error != std::errc() || end != last) return std::nullopt;
  return number;
}

/// The same, but it may start with a plus.
inline std::optional<double> signed_number_from(std::string_view text) {
  return number_from<double>(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
}

}  // namespace kernelscope
