#include "kernels/raytracer/flag.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

/// The waves repeat after this many seconds, so the time can be kept small enough for a float.
constexpr double kFlagPeriod = 8;

/// A thread for each square of the cloth, which is two triangles.
struct MoveCloth {
  Size cells;
  float phase;  // from 0 to 2π over a period
  Shape* triangles;
  Vec3f* normals;

  /// `u` runs from 0 at the pole to 1, and `v` from 0 at the top. Waves travel away from the pole, and grow as they go.
  [[nodiscard]] KS_HOST_DEVICE Vec3f point_at(float u, float v) const {
    const float swell = std::sin((9 * u) + (2.5F * v) - (3 * phase));
    const float fold = std::sin((17 * u) - (6 * v) - (5 * phase));
    const float ripple = std::sin((46 * u) + (13 * v) + (3 * fold) - (11 * phase));
    return {kFlagLength * u * (1 + (0.02F * fold)),
            kFlagTop - (kFlagLength / 2 * v) - (u * u * (0.3F + (0.08F * swell))),
            u / (u + 0.35F) * ((0.5F * swell) + (0.19F * fold) + (0.035F * ripple))};
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr float kNearby = 1e-3F;
    const auto [x, y] = position_of(index, cells.width);
    std::array<Vec3f, 4> corners;
    std::array<Vec3f, 4> facing;
    KS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const auto [right, down] = position_of(i, 2);
      const float u = static_cast<float>(x + right) / static_cast<float>(cells.width);
      const float v = static_cast<float>(y + down) / static_cast<float>(cells.height);
      corners[i] = point_at(u, v);
      facing[i] = normalize(cross(point_at(u, v + kNearby) - corners[i], point_at(u + kNearby, v) - corners[i]));
    }
    KS_UNROLL
    for (int half = 0; half < 2; ++half) {
      const int triangle = (2 * static_cast<int>(index)) + half;
      const int second = half == 0 ? 2 : 3;
      const int third = half == 0 ? 3 : 1;
      triangles[triangle] = {.a = corners[0],
                             .kind = ShapeKind::kTriangle,
                             .b = corners[second],
                             .material = y * kFlagStripes / cells.height,
                             .c = corners[third],
                             .first_normal = 3 * triangle};
      Vec3f* own = normals + (std::ptrdiff_t{3} * triangle);
      own[0] = facing[0];
      own[1] = facing[second];
      own[2] = facing[third];
    }
  }
};

}  // namespace

Flag::Flag(Device device, std::span<const Shape> still, int cells)
    : cells_{cells, divide_up(cells, 2)},
      shapes_(device, (2 * cells_.area()) + still.size()),
      normals_(device, 6 * cells_.area()),
      builder_(device, shapes_.size(), static_cast<int>(still.size())) {
  copy_bytes(device, shapes_.data(), still.data(), still.size_bytes());
}

void Flag::wave(double time, DeviceScene& scene) {
  const auto phase = static_cast<float>(2 * std::numbers::pi * std::fmod(time / kFlagPeriod, 1));
  for_each(shapes_.device(), "move cloth", cells_.area(),
           MoveCloth{cells_, phase, shapes_.span().last(2 * cells_.area()).data(), normals_.data()});
  builder_.build(Kernel::kTuned, shapes_.span(), *hierarchy_);
  scene.set_shapes(hierarchy_, normals_.data());
}

}  // namespace kernelscope::raytracer
