#include "app/demos/volumes/fusion_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/core/running_check.h"
#include "kernels/fusion/reference.h"

namespace kernelscope::fusion {
namespace {

constexpr std::size_t kMaxCheckedLookups = 100'000;
constexpr double kMaxCheckedRaySteps = 3e6;

/// Returns NaN if any value is NaN. An empty list gives 0, which must not be passed to a check.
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

DepthView middle_rows(DepthView frame) {
  const int first = frame.sensor.size.height / 2;
  const std::size_t skipped = Size{frame.sensor.size.width, first}.area();
  frame.sensor = frame.sensor.rows(first, divide_up(frame.sensor.size.height, 8));
  frame.depths += skipped;
  frame.colors = nullptr;
  return frame;
}

/// Fuses one more frame, which is given both on the map's device and on the host, and compares the voxels.
void check_next_frame(const std::string& name, Kernel kernel, VoxelMap& map, const DepthView& on_device,
                      const DepthView& on_host, double farthest, Checks& checks) {
  const ReferenceMap reference(map.download());
  map.fuse(kernel, on_device);
  const MapCopy fused = map.download();
  if (fused.voxels.empty()) {
    checks.skip("the " + name + ", since these frames measured nothing");
    return;
  }
  Comparison voxels;
  for (const std::size_t index : checks.pick(fused.voxels.size(), kMaxCheckedLookups)) {
    const Vec3i point =
        (fused.places[index / kBlockVoxels] * kBlockSide) + point_in(all_axes(kBlockSide), index % kBlockVoxels);
    if (const std::optional<ReferenceVoxel> expected = reference.after(point, on_host)) {
      voxels.begin_element(index);
      voxels.add(fused.voxels[index].distance, expected->distance);
      voxels.add(fused.voxels[index].weight, expected->weight);
    }
  }
  if (voxels.actual.empty()) {
    checks.skip("the " + name + ", since this far from the origin rounding decides every voxel's pixel");
    return;
  }
  const double rounding =
      1e-6 * (10 + farthest + length(on_host.sensor.pose.position)) / (kTruncation * fused.voxel_size);
  checks.compare(name, std::move(voxels), rounding);
}

/// This uses a separate map, since the user's must not change. That map starts too small, so it has to grow.
void check_blending(Kernel kernel, const VoxelMap& like, const DepthFrame& before, const DepthFrame& last,
                    double farthest, Checks& checks) {
  VoxelMap map(like.device(), like.view().voxel_size, 1);
  map.fuse(kernel, before.view());
  const HostFrame frame(last);
  check_next_frame("voxels", kernel, map, last.view(), frame.view, farthest, checks);
  if (checks.coverage() == Checks::Coverage::kSample) return;
  // A band of the frame has its edges across the scene's blocks. It is repeated until the weights can grow no more.
  const DepthView band = middle_rows(last.view());
  for (int repeat = 0; repeat < kMaxWeight - 2; ++repeat) map.fuse(kernel, band);
  check_next_frame("voxels of a band, at their greatest weight", kernel, map, band, middle_rows(frame.view), farthest,
                   checks);
}

void check_blocks(const ReferenceMap& reference, const DepthView& frame, Checks& checks) {
  RunningCheck points;
  for (const std::size_t index : checks.pick(frame.sensor.size.area(), kMaxCheckedLookups)) {
    if (frame.metres(index) <= 0) continue;
    const Position pixel = position_of(index, frame.sensor.size.width);
    const Vec3d point = reference_point(frame.sensor, pixel, frame.metres(index));
    points.add(reference.has_block_around(point) ? 0 : 1, [&] {
      return fmt::format("[{}, {}], has no block and should have one at ({:.4g}, {:.4g}, {:.4g}) m", pixel.y, pixel.x,
                         point.x, point.y, point.z);
    });
  }
  points.report_count("measured points with no block", checks);
}

/// Whether the reference itself sees something else one voxel to the side. A ray that grazes an edge, or the rim of
/// what was seen, hits or misses by where its steps happen to fall.
bool grazes_an_edge(const ReferenceMap& reference, const Pinhole& camera, Position pixel, double depth,
                    double voxel_size, double farthest) {
  constexpr double kMaxDepthSlope = 3;  // in voxels of depth for a voxel to the side
  return std::ranges::any_of(
      std::array{camera.pose.right, camera.pose.down, -camera.pose.right, -camera.pose.down}, [&](Vec3f side) {
        Pinhole moved = camera;
        moved.pose.position += side * static_cast<float>(voxel_size);
        return std::abs(reference.depth_seen(moved, pixel, farthest) - depth) > kMaxDepthSlope * voxel_size;
      });
}

/// Compares the rays' depths with the reference. `noise` is the sensor's noise that remains after averaging the frames,
/// in voxels. Noise leaves specks of surface that are thinner than a ray's step, which a ray may hit or miss, and so do
/// voxels as large as the objects. The fraction of rays that may be wrong grows with both.
void check_rays(const std::string& prefix, const ReferenceMap& reference, const Pinhole& camera,
                std::span<const Hit> hits, double voxel_size, double farthest, double noise, Checks& checks) {
  std::vector<double> errors;
  RunningCheck rays;
  for (const std::size_t index :
       checks.pick(hits.size(), static_cast<std::size_t>(kMaxCheckedRaySteps * voxel_size / (3 * farthest)))) {
    const Position pixel = position_of(index, camera.size.width);
    const double expected = reference.depth_seen(camera, pixel, farthest);
    if (expected == 0 && hits[index].depth == 0) continue;
    errors.push_back(std::abs(hits[index].depth - expected) / voxel_size);
    const bool is_accepted =
        errors.back() < 0.5 || grazes_an_edge(reference, camera, pixel, expected, voxel_size, farthest);
    rays.add(is_accepted ? 0 : errors.back(), [&] {
      return fmt::format("[{}, {}], is {:.4g} m and should be {:.4g}", pixel.y, pixel.x, hits[index].depth, expected);
    });
  }
  if (errors.empty()) {
    checks.skip(prefix + "the rays, since none of the sample hits anything");
    return;
  }
  const auto count = static_cast<double>(errors.size());
  rays.report_fraction(prefix + "fraction of rays off by half a voxel, away from edges",
                       0.002 + (0.05 * noise) + (voxel_size / farthest / 2) + (2 / count), checks);
  checks.expect_within(prefix + "median ray's error, in voxels", median(errors), 0.03 + (0.015 * noise * noise));
}

/// Whether the sensor measured one smooth surface all around `pixel`, out to `reach` metres. Nearer to an edge than
/// that, the voxels are too coarse to hold the surface.
bool is_inside_surface(const DepthView& frame, Position pixel, double reach) {
  const Size size = frame.sensor.size;
  const auto depth_at = [&](int x, int y) -> double {
    return x >= 0 && y >= 0 && x < size.width && y < size.height ? frame.metres(Size{size.width, y}.area() + x) : 0;
  };
  const double depth = depth_at(pixel.x, pixel.y);
  if (depth == 0) return false;
  const int radius = 1 + static_cast<int>(std::min<double>(reach * frame.sensor.fx / depth, size.width));
  for (int dy = -radius; dy <= radius; dy += radius) {
    for (int dx = -radius; dx <= radius; dx += radius) {
      const double beside = depth_at(pixel.x + dx, pixel.y + dy);
      if (beside == 0 || std::abs(beside - depth) > 3 * radius * depth / frame.sensor.fx) return false;
    }
  }
  return true;
}

void check_misses(const DepthView& frame, std::span<const Hit> hits, double voxel_size, double noise, Checks& checks) {
  RunningCheck misses;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    const Position pixel = position_of(index, frame.sensor.size.width);
    if (!is_inside_surface(frame, pixel, 1.5 * voxel_size)) continue;
    misses.add(hits[index].depth == 0 ? frame.metres(index) : 0, [&] {
      return fmt::format("[{}, {}], hits nothing and should hit at {:.4g} m", pixel.y, pixel.x, frame.metres(index));
    });
  }
  if (misses.count() == 0) {
    checks.skip("the cast's misses, since no measured pixel is away from an edge");
    return;
  }
  misses.report_fraction("fraction of measured pixels that a cast misses, away from edges",
                         0.005 + (0.01 * noise) + (2 / static_cast<double>(misses.count())), checks);
}

}  // namespace

double median_error_from(const DepthFrame& frame, std::span<const Hit> hits) {
  const HostFrame host(frame);
  std::vector<double> errors;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    if (host.view.metres(index) != 0 && hits[index].depth != 0)
      errors.push_back(std::abs(hits[index].depth - host.view.metres(index)));
  }
  return median(errors);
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
  const double reach = farthest + (kBlockSide * voxel_size);
  check_rays("", reference, last.sensor, hits, voxel_size, reach, noise_left, checks);
  if (checks.coverage() == Checks::Coverage::kEveryElement) {
    // A mistake at a picture's border spoils too few rays to pass that fraction, unless the picture is mostly border.
    for (const Size size : {Size{3, 61}, Size{61, 3}}) {
      const Pinhole narrow = last.sensor.resized(size);
      caster.cast(kernel, map, narrow);
      check_rays(fmt::format("at {}x{}, ", size.width, size.height), reference, narrow, caster.download(), voxel_size,
                 reach, noise_left, checks);
    }
  }

  const double footprint = depth / last.sensor.fx;
  check_misses(frame.view, hits, voxel_size, noise_left, checks);
  if (std::ranges::all_of(hits, [](const Hit& hit) { return hit.depth == 0; })) {
    checks.skip("the distance to the surface, since no ray hits anything");
    return;
  }
  if (sequence.is_built_in()) {
    const double rounded_corners = 3 * voxel_size * voxel_size;  // voxels round off the scene's corners
    checks.expect_within("median distance to the scene, in metres", distance_to_scene(last.sensor, hits),
                         (0.1 * voxel_size) + rounded_corners + (0.2 * footprint) + (0.4 * noise));
  } else {
    constexpr double kSensorsError = 0.01;
    checks.expect_within("median cast from the input, in metres", median_error_from(last, hits),
                         std::max(kSensorsError, voxel_size));
  }
}

}  // namespace kernelscope::fusion
