// The built-in scene and the sensor that circles it. Metres, with Y up.
#pragma once

#include <array>

#include "kernels/fusion/voxel_map.h"

namespace kernelscope::fusion {

/// A box, or a ball whose radius is `half.x`.
struct Solid {
  bool is_ball;
  Vec3f center;
  Vec3f half;
  Rgba8 color;
};

inline constexpr Vec3f kStillLifeMiddle{0, 0.15F, 0};

/// The first is the table.
inline constexpr auto kStillLife = std::to_array<Solid>({
    {false, {0, -0.08F, 0}, {0.85F, 0.08F, 0.85F}, {205, 200, 190, 255}},
    {false, {-0.5F, 0.27F, -0.42F}, {0.08F, 0.27F, 0.1F}, {225, 190, 130, 255}},
    {false, {0.1F, 0.27F, -0.42F}, {0.08F, 0.27F, 0.1F}, {225, 190, 130, 255}},
    {false, {-0.2F, 0.6F, -0.42F}, {0.44F, 0.06F, 0.13F}, {215, 120, 70, 255}},
    {false, {0.56F, 0.05F, 0.1F}, {0.2F, 0.05F, 0.36F}, {70, 150, 200, 255}},
    {false, {0.56F, 0.15F, -0.02F}, {0.2F, 0.05F, 0.24F}, {90, 175, 210, 255}},
    {false, {0.56F, 0.25F, -0.14F}, {0.2F, 0.05F, 0.12F}, {130, 200, 220, 255}},
    {true, {0.56F, 0.41F, -0.14F}, {0.11F, 0.11F, 0.11F}, {245, 200, 60, 255}},
    {true, {-0.12F, 0.23F, 0.2F}, {0.23F, 0.23F, 0.23F}, {225, 70, 70, 255}},
    {true, {-0.6F, 0.12F, 0.45F}, {0.13F, 0.13F, 0.13F}, {235, 235, 240, 255}},
    {true, {-0.6F, 0.3F, 0.45F}, {0.09F, 0.09F, 0.09F}, {235, 235, 240, 255}},
    {true, {0.2F, 0.09F, 0.66F}, {0.09F, 0.09F, 0.09F}, {70, 200, 140, 255}},
});

struct Sensor {
  int width = 640;        // the picture is 4 to 3
  int shots = 240;        // per full circle
  float noise = 0.0015F;  // the standard deviation of a depth at 1 m; it grows with the depth's square
  std::uint64_t seed = 1;

  bool operator==(const Sensor&) const = default;
};

/// Fills `frame`, on `device`.
void take_shot(Device device, const Sensor& sensor, int shot, DepthFrame& frame);

}  // namespace kernelscope::fusion
