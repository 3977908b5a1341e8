// The arithmetic of a tensor core: D = A B + C on small matrices, rounded as the hardware rounds it.
#pragma once

#include <vector>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

struct Matrix {
  int rows = 0;
  int columns = 0;
  Type type;                   // of one element
  std::vector<Word> elements;  // their bits, row after row

  [[nodiscard]] Word& at(int row, int column) { return elements[(static_cast<std::size_t>(row) * columns) + column]; }
  [[nodiscard]] Word at(int row, int column) const {
    return elements[(static_cast<std::size_t>(row) * columns) + column];
  }
};

/// The caller sets the size and the type of `d`. `saturates` clamps a sum of integers that would overflow.
void multiply_add(Matrix& d, const Matrix& a, const Matrix& b, const Matrix& c, int architecture, bool saturates);

}  // namespace kernelscope::emulator
