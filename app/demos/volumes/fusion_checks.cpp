#include "app/demos/volumes/fusion_checks.h"

#include <algorithm>
#include <cmath>

#include "app/core/console.h"
#include "kernels/fusion/reference.h"

namespace kernelscope::fusion {
namespace {

constexpr std::size_t kMaxCheckedLookups = 100'000;
constexpr double kMaxCheckedRaySteps = 3e6;

/// 0 for none; NaN if any is.
double median(std::vector<double> values) {
  if (values.empty()) return 0;
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return NAN;
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// A frame on the host.
struct HostFrame {
  explicit HostFrame(const DepthFrame& frame)
      : depths(frame.depths.download()), view{frame.sensor, depths.data(), nullptr, frame.metres_per_unit} {}

  std::vector<std::uint16_t> depths;
  DepthView view;
};

/// In a map of its own that starts too small, since the user's must not change.
void check_blending(Kernel kernel, const VoxelMap& like, const DepthFrame& before, const DepthFrame& last,
                    double farthest, Checks& checks) {
  VoxelMap map(like.device(), like.view().voxel_size, 1);
  map.fuse(kernel, before.view());
  const ReferenceMap reference(map.download());
  map.fuse(kernel, last.view());
  const MapCopy fused = map.download();
  if (fused.voxels.empty()) return;
  const HostFrame frame(last);
  Comparison voxels;
  for (const std::size_t index : checks.pick(fused.voxels.size(), kMaxCheckedLookups)) {
    const Vec3i point =
        (fused.places[index / kBlockVoxels] * kBlockSide) + point_in(all_axes(kBlockSide), index % kBlockVoxels);
    if (const std::optional<ReferenceVoxel> expected = reference.after(point, frame.view)) {
      voxels.add(fused.voxels[index].distance, expected->distance);
      voxels.add(fused.voxels[index].weight, expected->weight);
    }
  }
  if (voxels.actual.empty()) {
    say("skipped: the voxels' check, since this far from the origin rounding decides every voxel's pixel");
    return;
  }
  const double rounding = 1e-6 * (10 + farthest + length(last.sensor.pose.position)) / (kTruncation * fused.voxel_size);
  checks.compare("voxels", std::move(voxels), rounding);
}

void check_blocks(const ReferenceMap& reference, const DepthView& frame, Checks& checks) {
  double lacking = 0;
  for (const std::size_t index : checks.pick(frame.sensor.size.area(), kMaxCheckedLookups)) {
    const Vec3d point = reference_point(frame.sensor, position_of(index, frame.sensor.size.width), frame.metres(index));
    if (frame.metres(index) > 0 && !reference.has_block_around(point)) ++lacking;
  }
  checks.expect_within("measured points with no block", lacking, 0);
}

/// Rays that graze an edge, or the rim of what was seen, may hit or miss by where their steps fall. The
/// coarser the voxels, the more of the picture that is. `noise`, in voxels and after averaging, makes specks
/// that are thinner than a stride.
void check_rays(const ReferenceMap& reference, const Pinhole& camera, std::span<const Hit> hits, double voxel_size,
                double farthest, double noise, Checks& checks) {
  std::vector<double> errors;
  const std::vector<std::size_t> picked =
      checks.pick(hits.size(), static_cast<std::size_t>(kMaxCheckedRaySteps * voxel_size / (3 * farthest)));
  for (const std::size_t index : picked) {
    const double expected = reference.depth_seen(camera, position_of(index, camera.size.width), farthest);
    if (expected != 0 || hits[index].depth != 0) errors.push_back(std::abs(hits[index].depth - expected) / voxel_size);
  }
  const auto astray = std::ranges::count_if(errors, [](double error) { return !(error < 0.5); });
  checks.expect_within("share of rays off the reference by half a voxel",
                       static_cast<double>(astray) / static_cast<double>(picked.size()),
                       0.03 + (0.05 * noise) + (3 * voxel_size / farthest) + (3 / static_cast<double>(picked.size())));
  checks.expect_within("median ray's error, in voxels", median(errors), 0.03 + (0.015 * noise * noise));
}

}  // namespace

CastBack cast_back(const DepthFrame& frame, std::span<const Hit> hits) {
  const HostFrame host(frame);
  std::vector<double> errors;
  double missed = 0;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    if (host.view.metres(index) == 0) continue;
    if (hits[index].depth == 0) {
      ++missed;
    } else {
      errors.push_back(std::abs(hits[index].depth - host.view.metres(index)));
    }
  }
  return {median(errors), missed / std::max(missed + static_cast<double>(errors.size()), 1.0)};
}

double distance_to_scene(const Pinhole& camera, std::span<const Hit> hits) {
  std::vector<double> distances;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    const float depth = hits[index].depth;
    if (std::isnan(depth)) return NAN;
    if (depth != 0)
      distances.push_back(
          distance_to_still_life(reference_point(camera, position_of(index, camera.size.width), depth)));
  }
  return median(distances);
}

void check_map(Kernel kernel, const VoxelMap& map, const DepthSequence& sequence, const DepthFrame& before,
               const DepthFrame& last, Checks& checks) {
  const double voxel_size = map.view().voxel_size;
  Caster caster;
  caster.cast(kernel, map, last.sensor);
  caster.poison();
  caster.cast(kernel, map, last.sensor);
  const std::vector<Hit> hits = caster.download();
  const HostFrame frame(last);
  double farthest = 0;
  for (std::size_t index = 0; index < hits.size(); ++index)
    farthest = std::max<double>({farthest, frame.view.metres(index), hits[index].depth});

  MapCopy copy = map.download();
  double frames = 1;
  for (const Voxel& voxel : copy.voxels) frames = std::max<double>(frames, voxel.weight);
  const ReferenceMap reference(std::move(copy));
  check_blending(kernel, map, before, last, farthest, checks);
  check_blocks(reference, frame.view, checks);
  const double depth = sequence.typical_depth();
  const double noise = sequence.is_built_in() ? sequence.sensor.noise * depth * depth : 0;
  const double noise_left = noise / voxel_size / std::sqrt(frames);
  check_rays(reference, last.sensor, hits, voxel_size, farthest + (kBlockSide * voxel_size), noise_left, checks);

  const double footprint = depth / last.sensor.fx;
  const CastBack back = cast_back(last, hits);
  checks.expect_within("share of measured pixels that a cast misses", back.share_missed,
                       0.1 + (0.01 * noise_left) + (3 * (voxel_size + footprint) / depth));
  if (sequence.is_built_in()) {
    const double rounded_corners = 3 * voxel_size * voxel_size;  // of solids a third of a metre across
    checks.expect_within("median distance to the scene, in metres", distance_to_scene(last.sensor, hits),
                         (0.1 * voxel_size) + rounded_corners + (0.2 * footprint) + (0.4 * noise));
  } else {
    constexpr double kSensorsError = 0.01;
    checks.expect_within("median cast from the input, in metres", back.median_error,
                         std::max(kSensorsError, voxel_size));
  }
}

}  // namespace kernelscope::fusion
