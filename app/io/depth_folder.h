// A recording of depth pictures with their poses. In the 7-Scenes layout it is camera-intrinsics.txt, and for each N
// frame-N.depth.png, frame-N.pose.txt and perhaps frame-N.color.jpg or .png. tum_folder.h has the other layout.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/io/data.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope {

struct RecordedFrame {
  std::filesystem::path depth;
  std::filesystem::path color;  // empty if there is none
  Pose pose;
};

struct DepthFolder {
  Pinhole lens;                       // with no size or pose
  std::vector<RecordedFrame> frames;  // by number; never empty
  std::vector<std::string> skipped;   // for each frame with no usable pose, a line that names it
  float metres_per_unit = 0.001F;
  std::string remark{};  // what had to be assumed
};

/// Reads all but the pictures. `path` is the folder, or a file in it. Throws InputError.
DepthFolder read_depth_folder(const std::filesystem::path& path, double max_pose_distance);

struct RecordedPictures {
  Size size;
  std::vector<std::uint16_t> depths;
  std::vector<Rgba8> colors;  // one for each depth, or none
};

RecordedPictures read_pictures(const RecordedFrame& frame);

}  // namespace kernelscope
