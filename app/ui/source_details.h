#pragma once

#include <optional>

#include "app/report/annotations.h"
#include "app/ui/widgets.h"

namespace kernelscope {

/// The foot of the source view: the selected line's counters and one warp's addresses, or each kernel's figures.
class SourceDetails {
 public:
  /// What its contents took when they were last drawn.
  [[nodiscard]] float height() const { return height_; }
  /// Turns to the line that has just been selected.
  void show_line();
  /// `line` is null if none is selected, or nothing is known of it. Returns the place of a hint that was clicked.
  std::optional<SourcePlace> draw(const Annotations& annotations, const AnnotatedLine* line, int number, Area area);

 private:
  void draw_line(const AnnotatedLine& line);

  float height_ = 1;
  bool shows_kernels_ = false;
  std::optional<std::size_t> access_;  // until the user chooses, the most wasteful
};

}  // namespace kernelscope
