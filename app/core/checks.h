// Collects comparisons with a reference, for --autotest, Verify and the benchmark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kernelscope {

/// Computed values and the reference values that they should equal, both in row-major (C) order.
struct Comparison {
  std::vector<double> actual;
  std::vector<double> expected;
  /// For --artifacts; may be left empty. {height, width, 1 or 4} with `is_picture` is also written as PNG.
  std::vector<std::size_t> shape;
  bool is_picture = false;
  /// If only a sample is compared, this holds the index that each sampled element has in the full result.
  std::vector<std::size_t> elements{};

  /// Call this before adding each element's values, so that a failure can report the element's index in the full
  /// result. Every element must add the same number of values.
  void begin_element(std::size_t index) { elements.push_back(index); }
  void add(double got, double wanted) {
    actual.push_back(got);
    expected.push_back(wanted);
  }

  /// The index in the full result of the compared value with the index `value`.
  [[nodiscard]] std::size_t index_of(std::size_t value) const;
  /// That index as coordinates for a message, such as "[3, 17, 0]".
  [[nodiscard]] std::string place_of(std::size_t value) const;
  /// Whether there is an expected value for every element of `shape`, and not just for a sample.
  [[nodiscard]] bool fills_shape() const;
};

struct Check {
  std::string name;
  double error = 0;
  double tolerance = 0;
  Comparison evidence;   // kept only for a failure
  std::string detail{};  // of a failure: how many values differ, and the worst of them

  /// False for NaN.
  [[nodiscard]] bool passed() const { return error <= tolerance; }
  /// Describes the check and its outcome in one line.
  [[nodiscard]] std::string text() const;
};

class Checks {
 public:
  enum class Coverage : std::uint8_t { kEveryElement, kSample };

  explicit Checks(Coverage coverage, std::uint64_t seed = 1) : coverage_(coverage), seed_(seed) {}
  [[nodiscard]] Coverage coverage() const { return coverage_; }

  /// Which of `count` elements to compare, in order: all of them, or a seeded sample of about `budget`
  /// that includes the first and the last. Choose `budget` so that the reference takes under half a second.
  [[nodiscard]] std::vector<std::size_t> pick(std::size_t count, std::size_t budget) const;

  /// The error is the largest absolute difference. NaN, unequal lengths, or nothing to compare all fail.
  void compare(const std::string& name, Comparison comparison, double tolerance);
  /// For an error that the caller has worked out. `detail` is shown if it fails.
  void expect_within(const std::string& name, double error, double tolerance, const std::string& detail = "");
  /// Counts a check that cannot be made here, so that it does not vanish unnoticed.
  void skip(const std::string& why) { skipped_.push_back(context_ + why); }

  /// Sets a prefix for the names of later checks.
  void set_context(std::string context) { context_ = std::move(context); }
  [[nodiscard]] const std::vector<Check>& results() const { return results_; }
  [[nodiscard]] const std::vector<std::string>& skipped() const { return skipped_; }
  /// False if nothing was checked.
  [[nodiscard]] bool all_passed() const;

 private:
  Coverage coverage_;
  std::uint64_t seed_;
  std::string context_;
  std::vector<Check> results_;
  std::vector<std::string> skipped_;
};

}  // namespace kernelscope
