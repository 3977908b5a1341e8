// Tables for a terminal.
#pragma once

#include <string>
#include <vector>

#include "emulator/analysis/results.h"

namespace kernelscope {

using Cells = std::vector<std::string>;

inline Cells joined(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

struct TextTable {
  Cells heading;
  std::vector<Cells> rows{};  // a short row is blank at its end

  /// The heading, and then a line for each row, with no line ends. A column that is blank in every row is left out, and
  /// one that has only figures is set to the right. The cells may be users' text.
  [[nodiscard]] std::vector<std::string> lines() const;
  [[nodiscard]] std::string text() const;
};

/// The main counters of a kernel, and the heading for them.
Cells counter_heading();
Cells counter_row(const emulator::KernelProfile& kernel);
/// What a reader has to know about those. It is of the blocks that `checked_share` stands for.
std::string counter_legend(int architecture, double checked_share);

/// A library's template may have a name of a thousand letters.
std::string short_kernel_name(const std::string& name);

}  // namespace kernelscope
