#include "kernels/fusion/reference.h"

#include <algorithm>
#include <cmath>

#include "kernels/fusion/still_life.h"

namespace kernelscope::fusion {
namespace {

Vec3i rounded(Vec3d place) {
  return Vec3d{std::floor(place.x + 0.5), std::floor(place.y + 0.5), std::floor(place.z + 0.5)}.as<int>();
}

}  // namespace

Vec3d reference_point(const Pinhole& camera, Position pixel, double depth) {
  const Pose& pose = camera.pose;
  return pose.position.as<double>() + (pose.right.as<double>() * (depth * (pixel.x - double{camera.cx}) / camera.fx)) +
         (pose.down.as<double>() * (depth * (pixel.y - double{camera.cy}) / camera.fy)) +
         (pose.forward.as<double>() * depth);
}

double distance_to_still_life(Vec3d point) {
  double nearest = INFINITY;
  for (const Solid& solid : kStillLife) {
    const Vec3d own = point - solid.center.as<double>();
    const Vec3d beyond = Vec3d{std::abs(own.x), std::abs(own.y), std::abs(own.z)} - solid.half.as<double>();
    const double to_box = length(Vec3d{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)}) +
                          std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    nearest = std::min(nearest, solid.is_ball ? length(own) - solid.half.x : to_box);
  }
  return std::abs(nearest);
}

ReferenceMap::ReferenceMap(MapCopy copy) : copy_(std::move(copy)) {
  for (std::size_t block = 0; block < copy_.places.size(); ++block) {
    blocks_[{copy_.places[block].x, copy_.places[block].y, copy_.places[block].z}] = block;
  }
}

const Voxel* ReferenceMap::find(Vec3i voxel) const {
  const auto within = [](int whole) { return ((whole % kBlockSide) + kBlockSide) % kBlockSide; };
  const Vec3i own{within(voxel.x), within(voxel.y), within(voxel.z)};
  const auto found =
      blocks_.find({(voxel.x - own.x) / kBlockSide, (voxel.y - own.y) / kBlockSide, (voxel.z - own.z) / kBlockSide});
  if (found == blocks_.end()) return nullptr;
  return &copy_.voxels.at((((((found->second * kBlockSide) + own.z) * kBlockSide) + own.y) * kBlockSide) + own.x);
}

bool ReferenceMap::has_block_around(Vec3d point) const {
  // A point on the face between two blocks may have either.
  constexpr double kSlack = 0.2;
  for (int corner = 0; corner < kCellCorners; ++corner) {
    const Vec3d nudge = ((corner_offset(corner) * 2) - all_axes(1)).as<double>() * kSlack;
    if (find(rounded((point / double{copy_.voxel_size}) + nudge)) != nullptr) return true;
  }
  return false;
}

ReferenceVoxel ReferenceMap::at(Vec3i voxel) const {
  const Voxel* found = find(voxel);
  return found != nullptr ? ReferenceVoxel{found->distance, found->weight} : ReferenceVoxel{};
}

std::optional<ReferenceVoxel> ReferenceMap::after(Vec3i voxel, const DepthView& frame) const {
  const Pinhole& sensor = frame.sensor;
  const Vec3d place = voxel.as<double>() * double{copy_.voxel_size};
  const double doubt = 1e-6 * (1 + length(place));  // in metres; fp32 places a voxel well within it
  const Vec3d offset = place - sensor.pose.position.as<double>();
  const double depth = dot(offset, sensor.pose.forward.as<double>());
  const ReferenceVoxel before = at(voxel);
  if (depth < -doubt) return before;
  const double x = (sensor.fx * dot(offset, sensor.pose.right.as<double>()) / depth) + sensor.cx;
  const double y = (sensor.fy * dot(offset, sensor.pose.down.as<double>()) / depth) + sensor.cy;
  const double off_center = std::max(std::abs(x - std::round(x)), std::abs(y - std::round(y)));
  if (depth < doubt || 0.5 - off_center < 4 * doubt * std::max(sensor.fx, sensor.fy) / depth) return std::nullopt;
  if (x < -0.5 || y < -0.5 || x > sensor.size.width - 0.5 || y > sensor.size.height - 0.5) return before;

  const int measured = frame.depths[(std::lround(y) * sensor.size.width) + std::lround(x)];
  if (measured == 0 || measured == 65535) return before;
  const double truncation = double{kTruncation} * copy_.voxel_size;
  const double ahead = (measured * static_cast<double>(frame.metres_per_unit)) - depth;
  if (std::abs(ahead + truncation) < 4 * doubt) return std::nullopt;
  if (ahead < -truncation) return before;
  return ReferenceVoxel{((before.distance * before.weight) + std::min(ahead / truncation, 1.0)) / (before.weight + 1),
                        std::min(before.weight + 1, kMaxWeight)};
}

std::optional<double> ReferenceMap::distance_at(Vec3d point) const {
  const Vec3d place = point / double{copy_.voxel_size};
  if (at(rounded(place)).weight == 0) return std::nullopt;
  double sum = 0;
  double seen = 0;
  for (int corner = 0; corner < kCellCorners; ++corner) {
    const Vec3i voxel = rounded(place - all_axes(0.5)) + corner_offset(corner);
    const Vec3d off = place - voxel.as<double>();
    const ReferenceVoxel found = at(voxel);
    const double weight = found.weight > 0 ? (1 - std::abs(off.x)) * (1 - std::abs(off.y)) * (1 - std::abs(off.z)) : 0;
    sum += weight * found.distance;
    seen += weight;
  }
  return sum / seen;
}

double ReferenceMap::depth_seen(const Pinhole& camera, Position pixel, double farthest) const {
  const double stride = copy_.voxel_size / 3.0;
  std::optional<double> before;
  for (int step = 0; step * stride < farthest; ++step) {
    const std::optional<double> here = distance_at(reference_point(camera, pixel, step * stride));
    if (before && here && *before > 0 && *here <= 0) return stride * (step - (*here / (*here - *before)));
    before = here;
  }
  return 0;
}

}  // namespace kernelscope::fusion
