// Which arrays are drawn for a file that shows nothing itself, and in what shape.
#pragma once

#include "app/live/program.h"
#include "app/paint/array_picture.h"

namespace kernelscope::live {

struct ShownArray {
  std::string name;
  std::vector<std::size_t> shape;
  chart::Numbers numbers;  // with that shape folded into rows and columns
  bool is_result = false;
  bool is_raw = false;  // its elements are not numbers, so these are its bytes

  [[nodiscard]] bool is_map() const { return numbers.rows > 1; }
  [[nodiscard]] bool is_single() const { return numbers.rows * numbers.columns == 1; }
};

/// The state of the planned frame, in the order in which plan() asks for it. Empty arrays are left out.
std::vector<ShownArray> shown_arrays(const Program& program);

}  // namespace kernelscope::live
