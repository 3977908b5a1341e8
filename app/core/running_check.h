#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "app/core/checks.h"

namespace kernelscope {

/// Counts the wrong elements of a result, and remembers the worst one. Use it where Comparison does not fit: when the
/// result is too large to keep as doubles, when an element is not a single number, or when a few may be wrong.
class RunningCheck {
 public:
  /// An element is wrong if its error is greater than `tolerance`, or is NaN.
  explicit RunningCheck(double tolerance = 0) : tolerance_(tolerance) {}

  /// `describe` returns the element's place, value and expected value, such as "[2, 3], is 7 and should be 5". It is
  /// called only if the element is wrong and is the worst so far.
  template <typename Describe>
  void add(double error, const Describe& describe) {
    if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
    ++count_;
    if (error > tolerance_) {
      ++wrong_;
      if (error > largest_error_) worst_ = describe();
    }
    largest_error_ = std::max(largest_error_, error);
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Adds a check that fails if any element is wrong. Its error is the number of wrong elements.
  void report_count(const std::string& name, Checks& checks) const {
    checks.expect_within(name, static_cast<double>(wrong_), 0, detail());
  }
  /// Adds a check that fails if any element is wrong. Its error is the largest error of any element.
  void report_largest_error(const std::string& name, Checks& checks) const {
    checks.expect_within(name, largest_error_, tolerance_, detail());
  }
  /// Adds a check that fails if more than the fraction `allowed` of the elements are wrong, or if there are none.
  void report_fraction(const std::string& name, double allowed, Checks& checks) const {
    checks.expect_within(name, static_cast<double>(wrong_) / static_cast<double>(count_), allowed, detail());
  }

 private:
  [[nodiscard]] std::string detail() const {
    return fmt::format("{} of {} differ; the worst, at {}", wrong_, count_, worst_);
  }

  double tolerance_;
  double largest_error_ = 0;
  std::size_t count_ = 0;
  std::size_t wrong_ = 0;
  std::string worst_;
};

}  // namespace kernelscope
