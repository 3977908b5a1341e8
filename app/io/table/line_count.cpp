#include "app/io/table/line_count.h"

#include <algorithm>

#include "app/io/table/table_text.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

/// What a blank row holds, or may stand before a comment.
bool is_margin(char letter) { return std::ranges::count(kRowPadding, letter) != 0 || letter == '\v' || letter == '\f'; }

}  // namespace

void LineCount::add(std::string_view piece) {
  const char line_end = line_end_of(piece).front();
  while (true) {
    if (in_margin_) {
      piece.remove_prefix(std::ranges::find_if_not(piece, is_margin) - piece.begin());
      if (piece.empty()) return;
      if (piece.front() != '#' && piece.front() != '\r' && piece.front() != '\n') ++filled_;
    }
    const std::size_t length = piece.find(line_end);
    in_margin_ = length != std::string_view::npos;
    if (!in_margin_) return;
    piece.remove_prefix(length + 1);
    ++ended_;
  }
}

}  // namespace kernelscope
