#include "app/demos/volumes/depth_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/core/console.h"
#include "app/os/file.h"

namespace kernelscope::fusion {
namespace {

float median_metres(std::vector<std::uint16_t> depths, float metres_per_unit) {
  std::erase_if(depths, [](std::uint16_t depth) { return depth == 0 || depth == UINT16_MAX; });
  if (depths.empty()) return 1;
  const auto middle = depths.begin() + (std::ssize(depths) / 2);
  std::ranges::nth_element(depths, middle);
  return static_cast<float>(*middle) * metres_per_unit;
}

/// Recordings disagree on which axis points up. A sensor is usually held roughly upright, so the axis closest to the
/// sensor's own up direction is chosen.
Pose upright_for(const Pose& sensor) {
  Vec3f up{0, 1, 0};
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec3f candidate : {axis_step(axis).as<float>(), -axis_step(axis).as<float>()}) {
      if (dot(candidate, sensor.down) < dot(up, sensor.down)) up = candidate;
    }
  }
  const Vec3f x = up.x != 0 ? Vec3f{0, 1, 0} : Vec3f{1, 0, 0};
  return {x, up, cross(x, up), {}};
}

/// A camera is plausible if its optical axis passes through the picture and no ray is more than 84 degrees from it.
bool is_plausible(const Pinhole& camera) {
  constexpr float kMaxRaySlope = 10;
  const Vec3f first = camera.through(-1, -1);
  const Vec3f last = camera.through(camera.size.width, camera.size.height);
  const auto [least, most] = std::minmax({-first.x, -first.y, last.x, last.y});
  return least > 0 && most < kMaxRaySlope;
}

}  // namespace

void DepthSequence::open(const std::filesystem::path& path) {
  DepthFolder folder = read_depth_folder(path, kFarthestPose);
  const Pose first = folder.frames.front().pose;
  const RecordedPictures first_pictures = read_pictures(folder.frames.front());
  folder.lens.size = first_pictures.size;
  if (!is_plausible(folder.lens)) {
    throw InputError(
        about_file(folder.frames.front().depth, fmt::format("is {}x{}, which does not suit camera-intrinsics.txt",
                                                            first_pictures.size.width, first_pictures.size.height)));
  }
  typical_depth_ = median_metres(first_pictures.depths, folder.metres_per_unit);
  upright_ = upright_for(first);
  // The view starts behind, above and beside the sensor, because from the sensor's own position the 3D model would look
  // just like the flat input picture.
  home_ = {upright_.turn_back(first.to_world(Vec3f{0.2F, -0.14F, -0.3F} * typical_depth_)),
           upright_.turn_back(first.to_world({0, 0, typical_depth_})), 52};
  if (!folder.remark.empty()) say(folder.remark);
  constexpr std::size_t kMaxWarnings = 20;
  for (std::size_t i = 0; i < std::min(folder.skipped.size(), kMaxWarnings); ++i) say(folder.skipped[i]);
  if (folder.skipped.size() > kMaxWarnings)
    say(fmt::format("{} more frames are skipped", folder.skipped.size() - kMaxWarnings));
  folder_ = std::move(folder);
}

void DepthSequence::take(Device device, int index, DepthFrame& frame) const {
  if (!folder_) {
    take_shot(device, sensor, index, frame);
    return;
  }
  const RecordedFrame& recorded = folder_->frames.at(index);
  const RecordedPictures pictures = read_pictures(recorded);
  Pinhole camera = folder_->lens;
  camera.pose = recorded.pose;
  if (pictures.size != camera.size) {
    throw InputError(about_file(
        recorded.depth, fmt::format("is not {}x{}, as the first frame is", camera.size.width, camera.size.height)));
  }
  frame = {camera, {device, pictures.depths}, {device, pictures.colors}, folder_->metres_per_unit};
}

}  // namespace kernelscope::fusion
