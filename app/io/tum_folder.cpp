#include "app/io/tum_folder.h"

#include <fmt/format.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "app/io/image/picture_file.h"
#include "app/io/table/matrix.h"
#include "app/io/table/table_text.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxListBytes = 256 * kMebibyte;
constexpr float kUnitsPerMetre = 5000;
/// In seconds: how far a color picture or a single pose may be from a depth picture, and two poses from each other.
constexpr double kMaxTimeOffset = 0.02;
constexpr double kMaxPoseGap = 0.15;

struct TimedPose {
  glm::dvec3 position;
  glm::dquat rotation;
};

/// A row is a time and a file's name. Rows that start with no time are titles or comments.
std::map<double, fs::path> read_pictures_list(const fs::path& list) {
  return decode_file(list, kMaxListBytes, [&](std::string_view text) {
    std::map<double, fs::path> files;
    for (text = without_byte_order_mark(text); !text.empty();) {
      std::string_view line = trimmed(take_text_line(text));
      const bool has_blank =
          line.find_first_of(" \t;") != std::string_view::npos && line.find(", ") == std::string_view::npos;
      const std::optional<double> time = value_of(std::string(take_until(line, has_blank ? " \t;" : ",")));
      if (!time || !std::isfinite(*time)) continue;
      files[*time] = find_beside(list, std::string(trimmed(line)));
      note_input(files[*time]);  // it is read only when its frame is fused
    }
    return files;
  });
}

/// A row is a time, a position and a quaternion x, y, z, w.
std::map<double, TimedPose> read_trajectory(const fs::path& file, double max_distance) {
  return decode_file(file, kMaxListBytes, [&](std::string_view text) {
    constexpr std::size_t kColumns = 8;
    const std::vector<double> numbers = decode_matrix(text);
    if (numbers.size() % kColumns != 0)
      throw InputError("is cut short, or its rows are not: time tx ty tz qx qy qz qw");
    std::map<double, TimedPose> poses;
    for (std::span row = numbers; !row.empty(); row = row.subspan(kColumns)) {
      const TimedPose pose{{row[1], row[2], row[3]}, glm::dquat(row[7], row[4], row[5], row[6])};
      // A tracker that has lost the camera writes zeros or NaN.
      if (std::isfinite(row[0]) && std::abs(glm::length(pose.rotation) - 1) < 0.02 &&
          glm::length(pose.position) <= max_distance)
        poses[row[0]] = {pose.position, glm::normalize(pose.rotation)};
    }
    return poses;
  });
}

/// Null if nothing is near enough.
template <typename T>
const T* nearest(const std::map<double, T>& timed, double time) {
  const T* found = nullptr;
  double distance = kMaxTimeOffset;
  for (auto entry = timed.lower_bound(time - kMaxTimeOffset);
       entry != timed.end() && entry->first <= time + kMaxTimeOffset; ++entry) {
    if (std::abs(entry->first - time) > distance) continue;
    distance = std::abs(entry->first - time);
    found = &entry->second;
  }
  return found;
}

std::optional<Pose> pose_at(const std::map<double, TimedPose>& poses, double time) {
  TimedPose found{};
  const auto after = poses.upper_bound(time);
  if (after != poses.begin() && after != poses.end() && after->first - std::prev(after)->first <= kMaxPoseGap) {
    const auto& [start, before] = *std::prev(after);
    const double share = (time - start) / (after->first - start);
    found = {glm::mix(before.position, after->second.position, share),
             glm::slerp(before.rotation, after->second.rotation, share)};
  } else if (const TimedPose* near = nearest(poses, time)) {
    found = *near;
  } else {
    return std::nullopt;
  }
  const auto vector = [](glm::vec3 from) { return Vec3f{from.x, from.y, from.z}; };
  const glm::dmat3 axes = glm::mat3_cast(found.rotation);
  return Pose{vector(axes[0]), vector(axes[1]), vector(axes[2]), vector(found.position)};
}

/// The benchmark's calibrations of its three cameras at 640 × 480, or else the usual figures for a Kinect.
void assume_lens(const fs::path& list, DepthFolder& found) {
  constexpr std::size_t kHeaderBytes = 256;  // whose comments name the recording
  const std::string names = lower_case(resolved(list).parent_path().filename().string()) +
                            read_file(list, kMaxListBytes).substr(0, kHeaderBytes);
  Pinhole lens{.fx = 525, .fy = 525, .cx = 319.5F, .cy = 239.5F};
  std::string camera = "a Kinect";
  for (const auto& [name, own] :
       {std::pair("freiburg1", Pinhole{.fx = 517.3F, .fy = 516.5F, .cx = 318.6F, .cy = 255.3F}),
        {"freiburg2", {.fx = 520.9F, .fy = 521.0F, .cx = 325.1F, .cy = 249.7F}},
        {"freiburg3", {.fx = 535.4F, .fy = 539.2F, .cx = 320.1F, .cy = 247.6F}}}) {
    if (names.find(name) != std::string::npos) std::tie(camera, lens) = std::tuple(name, own);
  }
  const Size size = read_picture(found.frames.front().depth, Extent::kHeader).size;
  const float across = static_cast<float>(size.width) / 640;
  const float down = static_cast<float>(size.height) / 480;
  found.lens = {.fx = lens.fx * across,
                .fy = lens.fy * down,
                .cx = ((lens.cx + 0.5F) * across) - 0.5F,
                .cy = ((lens.cy + 0.5F) * down) - 0.5F};
  found.remark =
      about_file(list.parent_path(), fmt::format("has no camera-intrinsics.txt, so it uses those of {}", camera));
}

}  // namespace

bool is_tum_folder(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(find_beside(folder / "", "depth.txt"), ignored);
}

DepthFolder read_tum_folder(const fs::path& folder, const std::optional<Pinhole>& lens, double max_pose_distance) {
  const auto file = [&](const char* name) { return find_beside(folder / "", name); };
  const std::map<double, TimedPose> poses = read_trajectory(file("groundtruth.txt"), max_pose_distance);
  std::error_code ignored;
  const auto colors =
      fs::exists(file("rgb.txt"), ignored) ? read_pictures_list(file("rgb.txt")) : std::map<double, fs::path>();
  DepthFolder found{.metres_per_unit = 1 / kUnitsPerMetre};
  for (const auto& [time, depth] : read_pictures_list(file("depth.txt"))) {
    const fs::path* color = nearest(colors, time);
    if (const std::optional<Pose> pose = pose_at(poses, time)) {
      found.frames.push_back({depth, color != nullptr ? *color : "", *pose});
    } else {
      found.skipped.push_back(about_file(depth, "is skipped: groundtruth.txt has no pose at its time"));
    }
  }
  if (found.frames.empty())
    throw InputError(about_file(file("depth.txt"), "lists no picture that has a pose in groundtruth.txt"));
  if (lens) {
    found.lens = *lens;
  } else {
    assume_lens(file("depth.txt"), found);
  }
  return found;
}

}  // namespace kernelscope
