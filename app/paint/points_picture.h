// Draws glowing points with kernels, as app/gl/points_viewer.cpp does with OpenGL. A data-center GPU has little
// hardware for rasterizing, and for many points this is far quicker there.
#pragma once

#include "app/core/camera.h"
#include "app/core/canvas.h"

namespace kernelscope {

inline constexpr int kBloomLevels = 4;
inline constexpr int kFirstBloomShrink = 4;  // each later level is half the size of the one before

struct PointLook {
  float diameter;  // in pixels
  float brightness;
};

/// Fewer points are both larger and brighter.
PointLook look_of_points(int count, int view_height, const Glow& glow);

class PointsPicture {
 public:
  /// Paints the points and lines that the step has written, where that is quicker than OpenGL and memory allows.
  void paint_if_many(Canvas& canvas, const Camera& camera, Size view);
  /// Call it during a step that has shown points.
  void paint(Canvas& canvas, const Camera& camera, Size view);

 private:
  void resize(Device device, Size view, bool has_lines);

  Size view_;
  // A frame leaves these two cleared for the next.
  Buffer<Vec4<unsigned>> from_points_;
  Buffer<Vec4<unsigned>> from_lines_;
  std::array<Buffer<Vec4f>, kBloomLevels> bloom_;
};

}  // namespace kernelscope
