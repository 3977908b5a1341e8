#include "app/demos/volumes/lyapunov_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/core/running_check.h"
#include "kernels/lyapunov/pictures.h"

namespace kernelscope::lyapunov {
namespace {

constexpr double kSettled = -0.1;
constexpr double kTolerance = 0.01;
constexpr double kFractionAllowedOff = 0.005;
constexpr double kMaxCheckedSteps = 3e7;
constexpr double kMaxPicked = 20'000;

std::size_t budget(const Orbit& orbit) {
  return static_cast<std::size_t>(std::min(kMaxCheckedSteps / orbit.steps(), kMaxPicked));
}

/// Whether the reference's own exponent changes by more than the tolerance when the rates change by as little as an
/// fp32 rounding error. A kernel that computes in fp32 cannot be expected to match it there.
bool is_sensitive(const Orbit& orbit, Vec3d rates, double reference) {
  constexpr std::array kNudges{1, 2, 3, 5, 8, 13};
  return std::ranges::any_of(kNudges, [&](int nudge) {
    Orbit nudged = orbit;
    nudged.d *= 1 - (nudge * 0x1p-26);
    return !(std::abs(reference_exponent(nudged, rates * (1 - (nudge * 0x1p-26))) - reference) <= kTolerance);
  });
}

/// Counts how many of the voxels whose orbits settle disagree with the reference.
class SettledVoxels {
 public:
  SettledVoxels(const Orbit& orbit, Strictness strictness, double tolerance)
      : orbit_(&orbit), strictness_(strictness), tolerance_(tolerance), voxels_(tolerance) {}

  /// Returns whether it counted the voxel. `describe` is as for RunningCheck::add().
  template <typename Describe>
  bool add(Vec3d rates, double reference, double error, const Describe& describe) {
    if (reference >= kSettled) return false;
    const bool agrees = error <= tolerance_;
    if (!agrees && strictness_ == Strictness::kSkipIllConditioned && is_sensitive(*orbit_, rates, reference))
      return false;
    voxels_.add(error, describe);
    return true;
  }

  void report(const std::string& what, Checks& checks) const {
    if (voxels_.count() == 0) {
      checks.skip(what + ", since no orbit in the sample settles");
      return;
    }
    voxels_.report_fraction("fraction of " + what, kFractionAllowedOff, checks);
  }

 private:
  const Orbit* orbit_;
  Strictness strictness_;
  double tolerance_;
  RunningCheck voxels_;
};

}  // namespace

void check_exponents(const Orbit& orbit, const RateGrid& grid, Strictness strictness, const Buffer<float>& exponents,
                     int rows, Checks& checks) {
  // An exponent is the mean logarithm of the map's slope, and the slope is never steeper than the highest rate.
  const double highest = std::log(kMaxRate) + kTolerance;
  const std::size_t count = static_cast<std::size_t>(rows) * grid.extent.x;
  const std::vector<std::size_t> picked = checks.pick(count, budget(orbit));
  const std::vector<float> all = picked.size() == count ? exponents.download() : std::vector<float>();
  SettledVoxels settled(orbit, strictness, kTolerance);
  RunningCheck impossible;
  std::vector<double> chaotic_errors;
  for (const std::size_t index : picked) {
    float value = all.empty() ? 0 : all[index];
    if (all.empty()) copy_bytes(exponents.device(), &value, exponents.data() + index, sizeof value);
    const Vec3i point = point_in(grid.extent, index);
    const Vec3d rates = grid.rates(point);
    const double reference = reference_exponent(orbit, rates);
    const double error = value == reference ? 0 : std::abs(value - reference);  // both may be minus infinity
    const auto describe = [&] {
      return fmt::format("[{}, {}, {}], is {:.6g} and should be {:.6g}", point.z, point.y, point.x, value, reference);
    };
    if (!settled.add(rates, reference, error, describe) && reference >= kSettled)
      chaotic_errors.push_back(std::clamp(value - reference, -1.0, 1.0));
    impossible.add(value <= highest ? 0 : value - highest, describe);
  }
  settled.report("settled voxels off by over 0.01", checks);
  impossible.report_count("voxels that are NaN or above ln 4", checks);
  if (chaotic_errors.empty()) return;  // then every voxel has been judged above

  // A chaotic orbit soon parts from the reference's. Each exponent is then a mean of N logarithms whose standard
  // deviation is at most about 1, so two of them differ by about sqrt(2 / N), and in either direction alike.
  const double scatter = std::sqrt(2.0 / orbit.iterations);
  const auto count_compared = static_cast<double>(chaotic_errors.size());
  double signed_mean = 0;
  double absolute_mean = 0;
  for (const double error : chaotic_errors) {
    signed_mean += error / count_compared;
    absolute_mean += std::abs(error) / count_compared;
  }
  const double sampling_error = 3 * scatter / std::sqrt(count_compared);
  checks.expect_within("mean absolute error of the chaotic voxels", absolute_mean, scatter + sampling_error);
  // Where many voxels follow the same chaotic orbit, its error does not average out.
  const double common_error = strictness == Strictness::kEveryVoxel ? 0 : 1 / std::sqrt(orbit.iterations);
  checks.expect_within("bias of the chaotic voxels", std::abs(signed_mean),
                       std::max({kTolerance, sampling_error, common_error}));
}

void check_slice(const Orbit& orbit, const RateGrid& grid, const Pinhole& view, std::span<const Rgba8> pixels,
                 Checks& checks) {
  constexpr int kLevels = 5;  // how far an error of kTolerance in the exponent can move a color channel
  SettledVoxels settled(orbit, Strictness::kSkipIllConditioned, kLevels);
  for (const std::size_t index : checks.pick(pixels.size(), budget(orbit))) {
    const Vec3i point = point_in(grid.extent, index);
    const Vec3f place = view.through(point.x, point.y);
    if (std::max(std::abs(place.x), std::abs(place.y)) > 0.499F) continue;
    const double reference = reference_exponent(orbit, grid.rates(point));
    const Rgba8 wanted = slice_color(static_cast<float>(reference));
    const Rgba8 shown = pixels[index];
    const int error =
        std::max({std::abs(shown.r - wanted.r), std::abs(shown.g - wanted.g), std::abs(shown.b - wanted.b)});
    settled.add(grid.rates(point), reference, error, [&] {
      return fmt::format("[{}, {}], is RGB ({}, {}, {}) and should be ({}, {}, {})", point.y, point.x, shown.r, shown.g,
                         shown.b, wanted.r, wanted.g, wanted.b);
    });
  }
  settled.report("settled pixels in another color", checks);
}

}  // namespace kernelscope::lyapunov
