#include "app/demos/volumes/lyapunov_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

/// Whether the reference itself moves past the tolerance when the rates move by what fp32 rounds off.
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
  SettledVoxels(const Orbit& orbit, Strictness strictness) : orbit_(&orbit), strictness_(strictness) {}

  /// Returns whether it counted the voxel.
  bool add(std::size_t index, Vec3d rates, double reference, bool agrees) {
    if (reference >= kSettled) return false;
    if (!agrees && strictness_ == Strictness::kSkipIllConditioned && is_sensitive(*orbit_, rates, reference))
      return false;
    ++count_;
    if (!agrees && wrong_++ == 0) first_wrong_ = fmt::format("[{}], should have the exponent {:.4g}", index, reference);
    return true;
  }

  void report(const std::string& what, Checks& checks) const {
    if (count_ == 0) {
      checks.skip(what + ", since no orbit in the sample settles");
      return;
    }
    checks.expect_within("fraction of " + what, static_cast<double>(wrong_) / count_, kFractionAllowedOff,
                         fmt::format("{} of {} differ; the first, at {}", wrong_, count_, first_wrong_));
  }

 private:
  const Orbit* orbit_;
  Strictness strictness_;
  int count_ = 0;
  int wrong_ = 0;
  std::string first_wrong_;
};

}  // namespace

void check_exponents(const Orbit& orbit, const RateGrid& grid, Strictness strictness, const Buffer<float>& exponents,
                     int rows, Checks& checks) {
  // No factor exceeds the highest rate.
  const double highest = std::log(kHighestRate) + kTolerance;
  const std::size_t count = static_cast<std::size_t>(rows) * grid.extent.x;
  const std::vector<std::size_t> picked = checks.pick(count, budget(orbit));
  const std::vector<float> all = picked.size() == count ? exponents.download() : std::vector<float>();
  SettledVoxels settled(orbit, strictness);
  double impossible = 0;
  std::vector<double> chaotic_errors;
  for (const std::size_t index : picked) {
    float value = all.empty() ? 0 : all[index];
    if (all.empty()) copy_bytes(exponents.device(), &value, exponents.data() + index, sizeof value);
    const Vec3d rates = grid.rates(point_in(grid.extent, index));
    const double reference = reference_exponent(orbit, rates);
    const bool agrees = value == reference || std::abs(value - reference) <= kTolerance;
    if (!settled.add(index, rates, reference, agrees) && reference >= kSettled)
      chaotic_errors.push_back(std::clamp(value - reference, -1.0, 1.0));
    impossible += value <= highest ? 0 : 1;
  }
  settled.report("settled voxels off by over 0.01", checks);
  checks.expect_within("voxels that are NaN or above ln 4", impossible, 0);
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
  // Where many voxels share one chaotic orbit, its error does not average out.
  const double shared_error = strictness == Strictness::kEveryVoxel ? 0 : 1 / std::sqrt(orbit.iterations);
  checks.expect_within("bias of the chaotic voxels", std::abs(signed_mean),
                       std::max({kTolerance, sampling_error, shared_error}));
}

void check_slice(const Orbit& orbit, const RateGrid& grid, const Pinhole& view, std::span<const Rgba8> pixels,
                 Checks& checks) {
  constexpr int kLevels = 5;  // what an error of kTolerance can do
  SettledVoxels settled(orbit, Strictness::kSkipIllConditioned);
  for (const std::size_t index : checks.pick(pixels.size(), budget(orbit))) {
    const Vec3i point = point_in(grid.extent, index);
    const Vec3f place = view.through(point.x, point.y);
    if (std::max(std::abs(place.x), std::abs(place.y)) > 0.499F) continue;
    const double reference = reference_exponent(orbit, grid.rates(point));
    const Rgba8 wanted = slice_color(static_cast<float>(reference));
    const Rgba8 shown = pixels[index];
    settled.add(index, grid.rates(point), reference,
                std::max({std::abs(shown.r - wanted.r), std::abs(shown.g - wanted.g), std::abs(shown.b - wanted.b)}) <=
                    kLevels);
  }
  settled.report("settled pixels in another color", checks);
}

}  // namespace kernelscope::lyapunov
