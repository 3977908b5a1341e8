// A file of CUDA C++, cut into lines that are safe to show, and those into tokens to color.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// kCuda is what CUDA adds to C++, such as __global__ and threadIdx.
enum class Syntax : std::uint8_t { kPlain, kKeyword, kType, kCuda, kFunction, kNumber, kString, kComment, kDirective };

struct Token {
  Syntax syntax = Syntax::kPlain;
  std::string_view text;

  bool operator==(const Token&) const = default;
};

/// Valid UTF-8, with tabs as spaces, and with U+FFFD for stray bytes and for control characters other than the line
/// feed. It ends in "…" if it had to be cut at `max_bytes` bytes.
std::string legible(std::string_view text, std::size_t max_bytes = 2000);
/// The same, with spaces in place of line feeds.
std::string legible_line(std::string_view text, std::size_t max_bytes = 1000);

class SourceText {
 public:
  /// Any more are left out, and the last line says so.
  static constexpr int kMaxLines = 200'000;

  explicit SourceText(std::string_view text);

  [[nodiscard]] int line_count() const { return static_cast<int>(lines_.size()); }
  /// Lines count from 1.
  [[nodiscard]] const std::string& line(int number) const { return lines_.at(number - 1).text; }
  /// Side by side they are the whole line.
  [[nodiscard]] std::vector<Token> tokens(int number) const;

 private:
  struct Line {
    std::string text;
    std::string
        terminator;  // what will end the comment or raw string that the line starts in; empty if it starts in code
  };

  std::vector<Line> lines_;
};

}  // namespace kernelscope
