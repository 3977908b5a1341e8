// Measures a table far faster than its rows could be read, and without holding it.
#pragma once

#include <cstddef>
#include <string_view>

namespace kernelscope {

class LineCount {
 public:
  /// A piece may end inside a line. The kind of line end is detected per piece, so all but the last must contain one.
  void add(std::string_view piece);

  [[nodiscard]] std::size_t ended() const { return ended_; }
  /// Lines that are surely neither blank nor a comment.
  [[nodiscard]] std::size_t filled() const { return filled_; }

 private:
  std::size_t ended_ = 0;
  std::size_t filled_ = 0;
  bool in_margin_ = true;
};

}  // namespace kernelscope
