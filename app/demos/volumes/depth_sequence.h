#pragma once

#include <filesystem>
#include <optional>

#include "app/core/camera.h"
#include "app/io/depth_folder.h"
#include "kernels/fusion/still_life.h"

namespace kernelscope::fusion {

/// The depth frames to fuse: those of a folder, or of the built-in sensor.
class DepthSequence {
 public:
  /// Tells the user of each frame that is skipped. If it throws, nothing has changed.
  void open(const std::filesystem::path& path);

  [[nodiscard]] bool is_built_in() const { return !folder_; }
  [[nodiscard]] int count() const { return folder_ ? static_cast<int>(folder_->frames.size()) : sensor.shots; }
  [[nodiscard]] std::span<const std::string> skipped() const {
    return folder_ ? folder_->skipped : std::span<const std::string>();
  }
  [[nodiscard]] float typical_depth() const { return typical_depth_; }
  /// Converts from the coordinates of the user's camera, in which Y is up, to those of the recording.
  [[nodiscard]] const Pose& upright() const { return upright_; }
  [[nodiscard]] const Camera& home() const { return home_; }

  /// Throws InputError for a picture that cannot be read.
  void take(Device device, int index, DepthFrame& frame) const;

  Sensor sensor;

 private:
  std::optional<DepthFolder> folder_;
  float typical_depth_ = 2.2F;
  Pose upright_;
  Camera home_{.eye = {1.2F, 1.4F, 2.2F}, .target = {0, 0.02F, 0}, .fov = 44};
};

}  // namespace kernelscope::fusion
