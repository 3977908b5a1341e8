#include "app/core/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/runtime/portable.h"
#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

struct Differences {
  double largest = 0;         // NaN if any difference is NaN, or if the values cannot be compared
  std::size_t worst = 0;      // the index of the value with the largest difference
  std::size_t too_large = 0;  // how many differences are greater than the tolerance, or are NaN
};

Differences differences_in(const Comparison& comparison, double tolerance) {
  if (comparison.actual.empty() || comparison.actual.size() != comparison.expected.size())
    return {.largest = std::numeric_limits<double>::quiet_NaN()};
  Differences found;
  for (std::size_t i = 0; i < comparison.actual.size(); ++i) {
    const double difference = std::abs(comparison.actual[i] - comparison.expected[i]);
    found.too_large += difference <= tolerance ? 0 : 1;
    if (std::isnan(found.largest) || difference <= found.largest) continue;
    found.largest = difference;
    found.worst = i;
  }
  return found;
}

/// How many values an array of this shape holds.
std::size_t values_in(const std::vector<std::size_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string describe_failure(const Comparison& comparison, const Differences& found) {
  const std::vector<double>& actual = comparison.actual;
  const std::vector<double>& expected = comparison.expected;
  if (actual.size() != expected.size())
    return fmt::format("there are {} values and should be {}", actual.size(), expected.size());
  if (actual.empty()) return "there was nothing to compare";
  return fmt::format("{} of {} values differ; the worst, at {}, is {:.10g} and should be {:.10g}", found.too_large,
                     actual.size(), comparison.place_of(found.worst), actual[found.worst], expected[found.worst]);
}

}  // namespace

std::size_t Comparison::index_of(std::size_t value) const {
  if (elements.empty()) return value;
  const std::size_t in_element = divide_up(actual.size(), elements.size());
  return (elements[value / in_element] * in_element) + (value % in_element);
}

bool Comparison::fills_shape() const { return !shape.empty() && expected.size() == values_in(shape); }

std::string Comparison::place_of(std::size_t value) const {
  std::size_t index = index_of(value);
  if (shape.empty() || index >= values_in(shape) || (elements.empty() && !fills_shape()))
    return elements.empty() ? fmt::format("compared value {}", index) : fmt::format("[{}]", index);
  std::vector<std::size_t> place = shape;
  for (std::size_t axis = place.size(); axis-- > 0; index /= shape[axis]) place[axis] = index % shape[axis];
  return fmt::format("[{}]", fmt::join(place, ", "));
}

std::string Check::text() const {
  return fmt::format("{}: error {:.3g}, tolerance {:.3g}{}{}", name, error, tolerance, detail.empty() ? "" : "; ",
                     detail);
}

std::vector<std::size_t> Checks::pick(std::size_t count, std::size_t budget) const {
  const bool takes_all = coverage_ == Coverage::kEveryElement || count <= budget;
  std::vector<std::size_t> indices(takes_all ? count : budget);
  if (takes_all) {
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  Random random(seed_);
  for (std::size_t& index : indices) index = random.below(count);
  indices.insert(indices.end(), {0, count - 1});
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  return indices;
}

void Checks::compare(const std::string& name, Comparison comparison, double tolerance) {
  const Differences found = differences_in(comparison, tolerance);
  expect_within(name, found.largest, tolerance);
  if (results_.back().passed()) return;
  results_.back().detail = describe_failure(comparison, found);
  results_.back().evidence = std::move(comparison);
}

void Checks::expect_within(const std::string& name, double error, double tolerance, const std::string& detail) {
  results_.push_back({.name = context_ + name, .error = error, .tolerance = tolerance});
  if (!results_.back().passed()) results_.back().detail = detail;
}

bool Checks::all_passed() const { return !results_.empty() && std::ranges::all_of(results_, &Check::passed); }

}  // namespace kernelscope
