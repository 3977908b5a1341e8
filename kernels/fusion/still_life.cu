#include "kernels/fusion/still_life.h"

#include <numbers>

#include "kernels/runtime/for_each.h"
#include "kernels/runtime/random.h"
#include "kernels/volume/ray_steps.h"

namespace kernelscope::fusion {
namespace {

struct MeasurePixel {
  std::remove_const_t<decltype(kStillLife)> solids;
  Pinhole camera;
  float noise;
  std::uint64_t seed;
  std::uint16_t* depths;
  Rgba8* colors;

  /// Infinite for a miss.
  KS_HOST_DEVICE static float distance_to(const Solid& solid, const GridRay& ray) {
    const Vec3f to_center = solid.center - ray.origin;
    const float along = dot(to_center, ray.direction);
    const float radius_squared = solid.is_ball ? solid.half.x * solid.half.x : dot(solid.half, solid.half);
    const float half_chord_squared = radius_squared - dot(to_center, to_center) + (along * along);
    if (half_chord_squared < 0) return INFINITY;
    if (solid.is_ball) return along - std::sqrt(half_chord_squared);
    const Stretch inside = ray.within(solid.center - solid.half, solid.center + solid.half);
    return inside.is_empty() ? INFINITY : inside.from;
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    constexpr float kSquaresPerMetre = 4;
    const auto [x, y] = position_of(index, camera.size.width);
    const Vec3f ahead = camera.pose.turn(camera.through(x, y));
    const GridRay ray{camera.pose.position, normalize(ahead)};
    float nearest = INFINITY;
    Rgba8 color{12, 14, 22, 255};
    for (std::size_t solid = 0; solid < solids.size(); ++solid) {
      const float distance = distance_to(solids[solid], ray);
      if (distance >= nearest) continue;
      nearest = distance;
      const Vec3i square = floor_of(ray.at(distance) * (0.999F * kSquaresPerMetre));
      color = solid == 0 && ((square.x + square.z) & 1) != 0 ? Rgba8{105, 112, 130, 255} : solids[solid].color;
    }
    colors[index] = color;
    const float depth = nearest / length(ahead);
    // The sum of four bytes is nearly normal, and far cheaper.
    constexpr float kMeanOfSum = 510;
    constexpr float kSpreadOfSum = 147.8F;
    const std::uint64_t bits = Random(seed, index).bits();
    const auto sum =
        static_cast<float>((bits & 255U) + ((bits >> 8U) & 255U) + ((bits >> 16U) & 255U) + ((bits >> 24U) & 255U));
    const float measured = depth + (noise * depth * depth * (sum - kMeanOfSum) / kSpreadOfSum);
    depths[index] = static_cast<std::uint16_t>(std::isfinite(depth) ? std::rint(1000 * measured) : 0.0F);
  }
};

Pinhole camera_of(const Sensor& sensor, int shot) {
  constexpr float kRadius = 2;
  const Size size{sensor.width, std::max(3 * sensor.width / 4, 1)};
  const float focal = static_cast<float>(sensor.width) * 525 / 640;  // a Kinect's
  const float angle =
      0.6F + (2 * std::numbers::pi_v<float> * static_cast<float>(shot) / static_cast<float>(sensor.shots));
  const Vec3f eye{kRadius * std::sin(angle), 1.3F + (0.35F * std::sin(3 * angle)), kRadius * std::cos(angle)};
  const Vec3f forward = normalize(kStillLifeMiddle - Vec3f{0, 0.35F, 0} - eye);
  const Vec3f right = normalize(cross(forward, Vec3f{0, 1, 0}));
  return {size,
          focal,
          focal,
          static_cast<float>(size.width - 1) / 2,
          static_cast<float>(size.height - 1) / 2,
          {right, cross(forward, right), forward, eye}};
}

}  // namespace

void take_shot(Device device, const Sensor& sensor, int shot, DepthFrame& frame) {
  frame.sensor = camera_of(sensor, shot);
  const std::size_t pixels = frame.sensor.size.area();
  frame.depths.grow_to(device, pixels);
  frame.colors.grow_to(device, pixels);
  for_each(device, "sensor", pixels,
           MeasurePixel{kStillLife, frame.sensor, sensor.noise, Random(sensor.seed, shot).bits(), frame.depths.data(),
                        frame.colors.data()});
}

}  // namespace kernelscope::fusion
