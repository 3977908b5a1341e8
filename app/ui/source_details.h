#pragma once

#include <optional>

#include "app/report/annotations.h"
#include "app/ui/widgets.h"

namespace kernelscope {

/// The foot of the source view: the selected line's counters and one warp's addresses, or each kernel's figures.
class SourceDetails {
 public:
  /// The height of its contents when they were last drawn.
  [[nodiscard]] float height() const { return height_; }
  /// Folded, it shows only its tabs.
  enum class Tab : std::uint8_t { kFolded, kKernels, kCounters, kLine };

  void show(Tab tab);
  /// `line` is null if none is selected, or nothing is known of it. Returns the place of a hint that was clicked.
  std::optional<SourcePlace> draw(const Annotations& annotations, const AnnotatedLine* line, int number, Area area);

 private:
  void draw_line(const AnnotatedLine& line);

  float height_ = 1;
  Tab tab_ = Tab::kKernels;
  std::optional<std::size_t> access_;  // until the user chooses, the most wasteful
};

}  // namespace kernelscope
