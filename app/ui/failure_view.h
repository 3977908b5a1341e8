#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "app/core/checks.h"
#include "app/ui/widgets.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// Shows where a check failed: three maps, of the actual values, the expected ones and their difference. A picture or a
/// matrix keeps its shape, and any other result is laid out in rows. Each cell of a map shows its worst value.
class FailureView {
 public:
  static constexpr std::size_t kNoValue = std::numeric_limits<std::size_t>::max();

  /// The check must have as many actual values as expected ones, and at least one.
  explicit FailureView(std::shared_ptr<const Check> check);

  /// Draws it over the top of the view. Returns false if the user has closed it.
  [[nodiscard]] bool draw(Area view) const;

  [[nodiscard]] Size cells() const { return cells_; }
  /// The number of the compared value that a cell shows, or kNoValue.
  [[nodiscard]] std::size_t value_at(Position cell) const {
    return values_.at(Size{cells_.width, cell.y}.area() + cell.x);
  }

 private:
  enum class Map : std::uint8_t { kActual, kExpected, kDifference };

  [[nodiscard]] double error_of(std::size_t value) const;
  [[nodiscard]] ImU32 color_of(Map map, std::size_t value) const;
  /// Returns the value under the pointer.
  [[nodiscard]] std::size_t draw_map(Map map, float width, float max_height) const;

  std::shared_ptr<const Check> check_;
  Size cells_;
  std::vector<std::size_t> values_;
  double lowest_ = 0;  // of the finite expected values
  double highest_ = 0;
};

}  // namespace kernelscope
