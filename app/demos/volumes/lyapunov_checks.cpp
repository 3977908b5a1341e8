#include "app/demos/volumes/lyapunov_checks.h"

#include <algorithm>
#include <cmath>

#include "kernels/lyapunov/pictures.h"

namespace kernelscope::lyapunov {
namespace {

constexpr double kSettled = -0.1;
constexpr double kTolerance = 0.01;
constexpr double kShareAllowedOff = 0.005;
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

class SettledShare {
 public:
  SettledShare(const Orbit& orbit, Strictness strictness) : orbit_(&orbit), strictness_(strictness) {}

  void add(Vec3d rates, double reference, bool agrees) {
    if (reference >= kSettled) return;
    if (!agrees && strictness_ == Strictness::kSkipIllConditioned && is_sensitive(*orbit_, rates, reference)) return;
    ++settled_;
    off_ += agrees ? 0 : 1;
  }
  [[nodiscard]] double off() const { return off_ / std::max(settled_, 1.0); }

 private:
  const Orbit* orbit_;
  Strictness strictness_;
  double settled_ = 0;
  double off_ = 0;
};

}  // namespace

void check_exponents(const Orbit& orbit, const RateGrid& grid, Strictness strictness, const Buffer<float>& exponents,
                     int rows, Checks& checks) {
  // No factor exceeds the highest rate.
  const double highest = std::log(kHighestRate) + kTolerance;
  const std::size_t count = static_cast<std::size_t>(rows) * grid.extent.x;
  const std::vector<std::size_t> picked = checks.pick(count, budget(orbit));
  const std::vector<float> all = picked.size() == count ? exponents.download() : std::vector<float>();
  SettledShare settled(orbit, strictness);
  double impossible = 0;
  double drift = 0;
  for (const std::size_t index : picked) {
    float value = all.empty() ? 0 : all[index];
    if (all.empty()) copy_bytes(exponents.device(), &value, exponents.data() + index, sizeof value);
    const Vec3d rates = grid.rates(point_in(grid.extent, index));
    const double reference = reference_exponent(orbit, rates);
    settled.add(rates, reference, value == reference || std::abs(value - reference) <= kTolerance);
    impossible += value <= highest ? 0 : 1;
    if (reference >= kSettled) drift += std::clamp(value - reference, -1.0, 1.0);
  }
  checks.expect_within("share of settled voxels off by over 0.01", settled.off(), kShareAllowedOff);
  checks.expect_within("voxels that are NaN or above ln 4", impossible, 0);
  // Where many voxels share one chaotic orbit, its error does not average out.
  const double shared_error = strictness == Strictness::kEveryVoxel ? 0 : 1 / std::sqrt(orbit.iterations);
  checks.expect_within("mean error of the other voxels", std::abs(drift) / static_cast<double>(picked.size()),
                       kTolerance + shared_error);
}

void check_slice(const Orbit& orbit, const RateGrid& grid, const Pinhole& view, std::span<const Rgba8> pixels,
                 Checks& checks) {
  constexpr int kLevels = 5;  // what an error of kTolerance can do
  SettledShare settled(orbit, Strictness::kSkipIllConditioned);
  for (const std::size_t index : checks.pick(pixels.size(), budget(orbit))) {
    const Vec3i point = point_in(grid.extent, index);
    const Vec3f place = view.through(point.x, point.y);
    if (std::max(std::abs(place.x), std::abs(place.y)) > 0.499F) continue;
    const double reference = reference_exponent(orbit, grid.rates(point));
    const Rgba8 wanted = slice_color(static_cast<float>(reference));
    const Rgba8 shown = pixels[index];
    settled.add(grid.rates(point), reference,
                std::max({std::abs(shown.r - wanted.r), std::abs(shown.g - wanted.g), std::abs(shown.b - wanted.b)}) <=
                    kLevels);
  }
  checks.expect_within("share of settled pixels in another color", settled.off(), kShareAllowedOff);
}

}  // namespace kernelscope::lyapunov
