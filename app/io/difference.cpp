#include "app/io/difference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "app/io/npy.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr double kPeakLevel = 255;

template <typename T>
concept AnyArray = std::same_as<T, Array> || std::same_as<T, WholeArray> || std::same_as<T, TypedArray>;

class ErrorAccumulator {
 public:
  explicit ErrorAccumulator(double epsilon) : epsilon_(epsilon) {}

  void add(long double actual, long double expected) {
    const double error = actual == expected ? 0 : static_cast<double>(std::abs(actual - expected));
    ++sum_.values;
    if (std::isnan(error) || error > epsilon_) ++sum_.beyond_epsilon;
    if (std::isnan(error) || error > sum_.largest) sum_.largest = error;
    squared_error_ += static_cast<long double>(error) * error;
    // An infinite norm would make every error look like none.
    if (std::isfinite(expected)) squared_norm_ += expected * expected;
  }

  [[nodiscard]] Difference result() const {
    Difference result = sum_;
    if (squared_error_ != 0) result.relative_l2 = static_cast<double>(std::sqrt(squared_error_ / squared_norm_));
    return result;
  }

  [[nodiscard]] double psnr() const {
    if (squared_error_ == 0) return INFINITY;
    return 10 * std::log10(kPeakLevel * kPeakLevel * static_cast<double>(sum_.values / squared_error_));
  }

 private:
  double epsilon_;
  Difference sum_;
  // The square of a double may not fit a double.
  long double squared_error_ = 0;
  long double squared_norm_ = 0;
};

std::string describe(const Picture& picture) {
  return fmt::format("a picture of {}x{}", picture.size.width, picture.size.height);
}
std::string describe(const AnyArray auto& array) {
  return fmt::format("an array shaped [{}]", fmt::join(array.shape, ", "));
}
std::string describe(const Table& table) {
  return fmt::format("a table of {} rows with the columns {}",
                     table.cells.size() / std::max<std::size_t>(table.columns.size(), 1),
                     fmt::join(table.columns, ", "));
}
std::string describe(const Mesh& mesh) { return fmt::format("a mesh of {} triangles", mesh.triangles.size()); }
std::string describe(const Encoded& text) { return fmt::format("a text of {} fields", split_words(text.bytes).size()); }

// Each comparison gives nothing if the shapes differ.
template <typename Actual, typename Expected>
std::optional<Difference> compare(const Actual& /*actual*/, const Expected& /*expected*/, ErrorAccumulator /*errors*/) {
  return std::nullopt;
}

std::optional<Difference> compare(const Picture& actual, const Picture& expected, ErrorAccumulator errors) {
  if (actual.size != expected.size) return std::nullopt;
  const auto add_all = [&](const auto& ours, const auto& theirs, double level) {
    for (std::size_t i = 0; i < ours.size(); ++i) {
      errors.add(ours[i].r / level, theirs[i].r / level);
      if (!actual.is_grey || !expected.is_grey) {
        errors.add(ours[i].g / level, theirs[i].g / level);
        errors.add(ours[i].b / level, theirs[i].b / level);
      }
      if (actual.has_alpha || expected.has_alpha) errors.add(ours[i].a / level, theirs[i].a / level);
    }
  };
  actual.is_deep&& expected.is_deep ? add_all(actual.deep_pixels, expected.deep_pixels, kWhite16 / kPeakLevel)
                                    : add_all(actual.pixels, expected.pixels, 1);
  Difference difference = errors.result();
  difference.psnr = errors.psnr();
  return difference;
}

std::size_t count_of(const Array& array) { return array.values.size(); }
std::size_t count_of(const TypedArray& array) { return array.count(); }
std::size_t count_of(const WholeArray& array) {
  return std::visit([](const auto& values) { return values.size(); }, array.values);
}

double value_at(const Array& array, std::size_t index) { return array.values[index]; }
long double value_at(const WholeArray& array, std::size_t index) {
  return std::visit([index](const auto& values) { return static_cast<long double>(values[index]); }, array.values);
}

template <AnyArray Actual, AnyArray Expected>
std::optional<Difference> compare(const Actual& actual, const Expected& expected, ErrorAccumulator errors) {
  const std::size_t count = count_of(actual);
  if (actual.shape != expected.shape || count != count_of(expected)) return std::nullopt;
  // A result of floats is compared with the expected values rounded to float.
  using Rounded = std::conditional_t<std::same_as<Actual, Array>, float, long double>;
  for (std::size_t i = 0; i < count; ++i) errors.add(value_at(actual, i), static_cast<Rounded>(value_at(expected, i)));
  return errors.result();
}

/// Fields that are not numbers are the same, or infinitely far apart.
std::optional<Difference> compare(const Encoded& actual, const Encoded& expected, ErrorAccumulator errors) {
  const std::vector<std::string_view> got = split_words(actual.bytes);
  const std::vector<std::string_view> wanted = split_words(expected.bytes);
  if (got.size() != wanted.size()) return std::nullopt;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double number = number_from<double>(wanted[i]).value_or(0);
    errors.add(got[i] == wanted[i] ? number : number_from<double>(got[i]).value_or(INFINITY), number);
  }
  return errors.result();
}

std::optional<Difference> compare(const Table& actual, const Table& expected, ErrorAccumulator errors) {
  const std::size_t width = actual.columns.size();
  if (width != expected.columns.size() || actual.cells.size() != expected.cells.size()) return std::nullopt;
  for (std::size_t column = 0; column < width; ++column) {
    const auto match = std::ranges::find(expected.columns, lower_case(actual.columns[column]), lower_case);
    if (match == expected.columns.end()) return std::nullopt;
    const std::size_t expected_column = match - expected.columns.begin();
    for (std::size_t row_start = 0; row_start < actual.cells.size(); row_start += width) {
      errors.add(actual.cells[row_start + column], expected.cells[row_start + expected_column]);
    }
  }
  return errors.result();
}

std::optional<Difference> compare(const Mesh& actual, const Mesh& expected, ErrorAccumulator errors) {
  if (actual.triangles.size() != expected.triangles.size()) return std::nullopt;
  for (std::size_t corner = 0; corner < 3 * actual.triangles.size(); ++corner) {
    const Vec3f got = actual.vertices.at(actual.triangles[corner / 3].at(corner % 3)).position;
    const Vec3f wanted = expected.vertices.at(expected.triangles[corner / 3].at(corner % 3)).position;
    for (const auto axis : {&Vec3f::x, &Vec3f::y, &Vec3f::z}) errors.add(got.*axis, wanted.*axis);
  }
  return errors.result();
}

}  // namespace

Difference measure_difference(const Data& actual, const Data& expected, double epsilon) {
  return std::visit(
      [epsilon](const auto& got, const auto& wanted) {
        if (const auto difference = compare(got, wanted, ErrorAccumulator(epsilon))) return *difference;
        throw std::runtime_error(fmt::format("the result is {}, but {} was expected", describe(got), describe(wanted)));
      },
      actual, expected);
}

}  // namespace kernelscope
