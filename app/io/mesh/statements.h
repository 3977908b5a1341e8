// The text formats of models, line by line: a keyword, and then words. They take the text as people type it, with
// keywords in any letter case, indents, blank rows, comments and decimal commas.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/runtime/vector.h"

namespace kernelscope {

/// Removes the first word from `line`, which is trimmed, and returns it.
std::string_view take_word(std::string_view& line);
/// With a decimal point or comma.
std::optional<double> decimal_from(std::string_view word);

class Statements {
 public:
  /// Throws InputError for UTF-16.
  explicit Statements(std::string_view text);

  /// Goes to the next line that is not blank. A backslash at its end joins the following one to it.
  bool next();
  /// In lower case.
  [[nodiscard]] const std::string& keyword() const { return keyword_; }
  /// What has not been taken yet. A name is taken whole, since 3ds Max writes "Material #1".
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Empty at the line's end, or at a comment.
  std::string_view word();
  /// Nothing, and no word is taken, unless a number comes next.
  std::optional<double> number();
  /// Throws InputError unless three numbers come next.
  Vec3d three_numbers();
  /// Whether the text ends in the middle of this line.
  [[nodiscard]] bool is_unfinished() const { return text_.empty() && !has_last_line_end_; }

  /// Throws InputError, which quotes the line.
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  std::string_view text_;
  bool has_last_line_end_;
  std::size_t line_number_ = 0;
  std::string joined_;
  std::string_view typed_keyword_;
  std::string keyword_;
  std::string_view values_;
  std::string_view rest_;
};

}  // namespace kernelscope
