#pragma once

#include <optional>

#include "app/core/runner.h"
#include "app/gl/context.h"
#include "app/gl/image_viewer.h"
#include "app/gl/mesh_viewer.h"
#include "app/gl/points_viewer.h"
#include "app/gl/scenery_viewer.h"

namespace kernelscope {

/// Draws whatever a Runner's canvas holds.
class Viewer {
 public:
  void draw(const Runner& runner, const Viewport& viewport);

  /// The GPU time of the latest draw that has ended; never waits.
  [[nodiscard]] double draw_milliseconds() const { return draw_ms_; }

 private:
  void draw_layers(const Runner& runner, const Viewport& viewport);
  /// Reads the time of the last timed draw. Returns false if that draw has not ended yet.
  bool collect_time();

  // Made when first needed, since a software renderer takes a while to compile shaders.
  std::optional<ImageViewer> image_;
  std::optional<MeshViewer> mesh_;
  std::optional<SceneryViewer> scenery_;
  std::optional<PointsViewer> points_;
  GlQuery started_;
  GlQuery ended_;
  bool is_software_ = gl_is_software();
  bool is_timing_ = false;
  double draw_ms_ = 0;
};

/// Fills the whole framebuffer with the color behind every view.
void clear_framebuffer(const Viewport& viewport);

}  // namespace kernelscope
