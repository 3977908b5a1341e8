#include "app/core/checks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

double largest_difference(const Comparison& comparison) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (comparison.actual.empty() || comparison.actual.size() != comparison.expected.size()) return kNan;
  double largest = 0;
  for (std::size_t i = 0; i < comparison.actual.size(); ++i) {
    const double difference = std::abs(comparison.actual[i] - comparison.expected[i]);
    if (std::isnan(difference)) return kNan;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace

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
  expect_within(name, largest_difference(comparison), tolerance);
  if (!results_.back().passed()) results_.back().evidence = std::move(comparison);
}

void Checks::expect_within(const std::string& name, double error, double tolerance) {
  results_.push_back({.name = context_ + name, .error = error, .tolerance = tolerance});
}

bool Checks::all_passed() const { return !results_.empty() && std::ranges::all_of(results_, &Check::passed); }

}  // namespace kernelscope
