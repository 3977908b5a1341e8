#include "app/io/line_count.h"

#include <algorithm>

#include "app/io/text.h"

namespace kernelscope {
namespace {

bool is_margin(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\v' || letter == '\f' || letter == ',' || letter == ';' ||
         letter == '"';
}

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
