#include "app/io/depth_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/io/image/picture_file.h"
#include "app/io/table/matrix.h"
#include "app/io/tum_folder.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxMatrixBytes = 64 * std::size_t{1024};
constexpr std::string_view kIntrinsics = "camera-intrinsics.txt";

struct FrameFiles {
  fs::path depth, color, pose;
};

struct Listing {
  fs::path intrinsics;
  std::map<std::uint64_t, FrameFiles> frames;
};

Listing list(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = lower_case(entry->path().filename().string());
    if (name == kIntrinsics) listing.intrinsics = entry->path();
    std::string_view kind = name;
    const bool is_frame = take_until(kind, "-") == "frame";
    const auto number = number_from<std::uint64_t>(take_until(kind, "."));
    if (!is_frame || !number) continue;
    note_input(entry->path());  // the pictures are read only as they are fused
    if (kind == "depth.png") listing.frames[*number].depth = entry->path();
    if (kind == "pose.txt") listing.frames[*number].pose = entry->path();
    if (kind == "color.jpg" || kind == "color.jpeg" || kind == "color.png")
      listing.frames[*number].color = entry->path();
  }
  if (error) throw InputError(about_file(folder, error.message()));
  return listing;
}

template <typename Convert>
auto read_matrix(const fs::path& path, const Convert& convert) {
  return decode_file(path, kMaxMatrixBytes, [&](std::string_view text) {
    const std::vector<double> numbers = decode_matrix(text);
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(static_cast<float>(number)); })) {
      throw InputError("holds a number that is not finite");
    }
    return convert(numbers);
  });
}

Pinhole lens_of(const std::vector<double>& numbers) {
  if (numbers.size() != 9 && numbers.size() != 16)
    throw InputError(fmt::format("holds {} numbers, not a 3x3 matrix", numbers.size()));
  const std::size_t row = numbers.size() == 9 ? 3 : 4;
  if (numbers[0] < 1 || numbers[row + 1] < 1 || numbers[2 * row] != 0 || numbers[(2 * row) + 1] != 0) {
    throw InputError("must have the rows 'fx 0 cx', '0 fy cy' and '0 0 1', in pixels");
  }
  const auto at = [&](std::size_t index) { return static_cast<float>(numbers[index]); };
  return {.fx = at(0), .fy = at(row + 1), .cx = at(2), .cy = at(row + 2)};
}

Pose pose_of(const std::vector<double>& numbers, double max_distance) {
  constexpr double kMaxRoundingError = 0.02;
  if (numbers.size() != 16 && numbers.size() != 12)
    throw InputError(fmt::format("holds {} numbers, not a 4x4 matrix", numbers.size()));
  const auto column = [&](int index) { return Vec3d{numbers[index], numbers[index + 4], numbers[index + 8]}; };
  const Vec3d forward = normalize(column(2));
  const Vec3d right = normalize(cross(column(1), forward));
  const Vec3d down = cross(forward, right);
  const double deviation = length(right - column(0)) + length(down - column(1)) + length(forward - column(2));
  const bool is_transposed =
      numbers.size() == 16 && length(Vec3d{numbers[12], numbers[13], numbers[14]}) > kMaxRoundingError;
  if (!(deviation < kMaxRoundingError) || is_transposed)
    throw InputError("is not a rotation with a translation in its last column");
  if (length(column(3)) > max_distance)
    throw InputError(fmt::format("is past the limit of {} m from the origin", max_distance));
  return {right.as<float>(), down.as<float>(), forward.as<float>(), column(3).as<float>()};
}

}  // namespace

DepthFolder read_depth_folder(const fs::path& path, double max_pose_distance) {
  std::error_code ignored;
  const fs::path folder = fs::is_regular_file(path, ignored) ? fs::absolute(path).parent_path() : path;
  const Listing listing = list(folder);
  if (listing.frames.empty() && is_tum_folder(folder)) {
    return read_tum_folder(
        folder, listing.intrinsics.empty() ? std::nullopt : std::optional(read_matrix(listing.intrinsics, lens_of)),
        max_pose_distance);
  }
  if (listing.frames.empty())
    throw InputError(about_file(path, folder == path ? "holds no frame-N.depth.png or depth.txt"
                                                     : "has no frame-N.depth.png or depth.txt beside it"));
  // The data sets keep one camera for several recordings.
  const fs::path above = folder / ".." / kIntrinsics;
  if (listing.intrinsics.empty() && !fs::exists(above, ignored))
    throw InputError(about_file(folder, fmt::format("holds no {}", kIntrinsics)));

  DepthFolder found{.lens = read_matrix(listing.intrinsics.empty() ? above : listing.intrinsics, lens_of)};
  for (const auto& [number, files] : listing.frames) {
    try {
      if (files.depth.empty())
        throw InputError(about_file(files.pose.empty() ? files.color : files.pose, "has no depth picture"));
      if (files.pose.empty()) throw InputError(about_file(files.depth, "has no pose"));
      found.frames.push_back({files.depth, files.color, read_matrix(files.pose, [&](const auto& numbers) {
                                return pose_of(numbers, max_pose_distance);
                              })});
    } catch (const InputError& error) {
      found.skipped.push_back(fmt::format("frame {} is skipped: {}", number, error.what()));
    }
  }
  if (found.frames.empty()) throw InputError(fmt::format("no frame can be used; {}", found.skipped.front()));
  return found;
}

RecordedPictures read_pictures(const RecordedFrame& frame) {
  const Picture depth = read_picture(frame.depth);
  if (!depth.is_deep || !depth.is_grey) throw InputError(about_file(frame.depth, "is not a 16-bit grey picture"));
  RecordedPictures pictures{.size = depth.size};
  std::ranges::transform(depth.deep_pixels, std::back_inserter(pictures.depths), &Rgba16::r);
  if (frame.color.empty()) return pictures;
  // A color camera often has more pixels over the same view.
  const Picture color = read_picture(frame.color);
  const Size size = pictures.size;
  for (std::size_t index = 0; index < size.area(); ++index) {
    const auto [x, y] = position_of(index, size.width);
    const auto nearest = [](int own, int count, int others) { return static_cast<int>((own + 0.5) * others / count); };
    pictures.colors.push_back(color.pixels[Size{color.size.width, nearest(y, size.height, color.size.height)}.area() +
                                           nearest(x, size.width, color.size.width)]);
  }
  return pictures;
}

}  // namespace kernelscope
