#pragma once

#include <optional>
#include <vector>

#include "app/report/annotations.h"
#include "app/ui/widgets.h"

namespace kernelscope {

ImU32 color_of(Remark::Level level);

/// The scrolling part of the source view: a file's lines, wrapped to fit, each with its remarks below it.
class SourceLines {
 public:
  struct Click {
    SourcePlace place;
    bool is_double = false;
  };

  /// `unplaced` are remarks that have no line, and go at the top. Only the visible lines are drawn.
  std::optional<Click> draw(const AnnotatedFile& file, int file_index, std::span<const Remark> unplaced, int selected,
                            Area area);
  /// Call it when the file or the remarks have changed.
  void invalidate_layout() { width_ = 0; }
  /// Scrolls to a line and its remarks; line 0 is the top. A line that the user has clicked stays where it is, if it
  /// can.
  void reveal(int line, bool was_clicked) {
    to_reveal_ = line;
    may_stay_ = was_clicked;
  }

 private:
  void lay_out(const AnnotatedFile& file, std::span<const Remark> unplaced, float width);
  void scroll(float height);
  void draw_line(const AnnotatedFile& file, int number, bool is_selected, ImVec2 corner) const;
  [[nodiscard]] int line_at(float y) const;

  float width_ = 0;
  float gutter_ = 0;
  float row_height_ = 0;
  std::size_t columns_ = 0;
  std::vector<float> tops_;  // of the unplaced remarks, of each line, and of the end
  std::optional<int> to_reveal_;
  bool may_stay_ = false;
  std::optional<SourcePlace> last_clicked_;
};

}  // namespace kernelscope
