// A flag that waves. Every triangle moves, so the hierarchy is built again for every frame.
#pragma once

#include <memory>

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

/// The cloth hangs from a pole at the origin, and reaches along x.
inline constexpr float kFlagLength = 4;
inline constexpr float kFlagTop = 3.1F;
/// The flag's stripes take the first so many materials of its scene.
inline constexpr int kFlagStripes = 5;

class Flag {
 public:
  /// `still` are the few other shapes of the scene, none of them smooth. The cloth is `cells` squares long and half as
  /// high.
  Flag(Device device, std::span<const Shape> still, int cells);

  /// Moves the cloth to where it is at `time`, builds the hierarchy, and gives both to `scene`.
  void wave(double time, DeviceScene& scene);

  [[nodiscard]] std::vector<Shape> download_shapes() const { return shapes_.download(); }

 private:
  Size cells_;
  Buffer<Shape> shapes_;
  Buffer<Vec3f> normals_;
  HierarchyBuilder builder_;
  std::shared_ptr<Hierarchy> hierarchy_ = std::make_shared<Hierarchy>();
};

}  // namespace kernelscope::raytracer
