// How the user looks at what a demo shows. The Runner declares these as parameters of every demo.
#pragma once

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

/// Unit vectors.
struct CameraAxes {
  Vec3f right, up, forward;
};

/// For a scene in three dimensions. Y is up.
struct Camera {
  Vec3f eye{0, 0, 1};
  Vec3f target;
  float fov = 40;  // vertical, in degrees
  /// For a scene that lies too far from 0 for floats: `eye`, `target` and all that the demo draws are relative to this.
  /// The user sees and types places with it added.
  Vec3d origin{};

  /// Gives valid axes even when looking straight up or down. Throws InputError if the eye is at the target.
  [[nodiscard]] CameraAxes axes() const;
  /// Half the height of the visible area at a distance of one unit in front of the eye.
  [[nodiscard]] float half_height() const;
  /// For orbited() and panned(), `right` and `down` are how far the mouse moved, as fractions of the view's height.
  [[nodiscard]] Camera orbited(float right, float down) const;
  [[nodiscard]] Camera panned(float right, float down) const;
  [[nodiscard]] Camera zoomed(float factor) const;

  bool operator==(const Camera&) const = default;
};

/// Nothing is drawn that is nearer than this fraction of the distance to a camera's target.
inline constexpr float kNearFraction = 0.005F;

/// A camera that shows the cube from -1 to 1 on each axis.
inline constexpr Camera kUnitCubeCamera{.eye = {2.05F, 1.95F, 2.6F}, .target = {0, -0.17F, 0}, .fov = 34};

/// Where an image lies in the view, in the view's pixels.
struct Placement {
  float left = 0;
  float top = 0;
  float scale = 1;  // view pixels per image pixel
};

/// The pan and zoom of a two-dimensional image.
struct Framing {
  float zoom = 1;         // 1 fits the image into the view
  float center_x = 0.5F;  // the point in the middle of the view, as fractions of the image
  float center_y = 0.5F;
  float split = 0.5F;  // the fraction of the view, from the left, that shows the original

  [[nodiscard]] Placement place(Size image, Size view) const;
};

}  // namespace kernelscope
