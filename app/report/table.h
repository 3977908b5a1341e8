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
  /// one that has only numbers is right-aligned. The cells may be users' text.
  [[nodiscard]] std::vector<std::string> lines() const;
  [[nodiscard]] std::string text() const;
};

/// The main counters of a kernel, and the heading for them.
Cells counter_heading();
Cells counter_row(const emulator::KernelProfile& kernel);
/// The note that explains those columns. `checked_share` is the fraction of the blocks that were counted.
std::string counter_legend(int architecture, double checked_share);

/// Drops the namespaces and template arguments of a long name, since a library's may have a thousand characters.
std::string short_kernel_name(const std::string& name);

}  // namespace kernelscope
