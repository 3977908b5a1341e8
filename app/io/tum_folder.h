// A recording in the layout of the TUM RGB-D benchmark. Its lists depth.txt, rgb.txt and groundtruth.txt each have
// their own timestamps.
#pragma once

#include <optional>

#include "app/io/depth_folder.h"

namespace kernelscope {

bool is_tum_folder(const std::filesystem::path& folder);

/// The layout has no intrinsics, so without `lens` it takes those of the camera that the recording's name gives.
DepthFolder read_tum_folder(const std::filesystem::path& folder, const std::optional<Pinhole>& lens,
                            double max_pose_distance);

}  // namespace kernelscope
