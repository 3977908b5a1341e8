#pragma once

#include <cstdint>

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

enum class SceneName : std::uint8_t { kKnot, kCornell, kMarbles, kFlag };

/// The light that the user can move.
struct Lamp {
  Vec3f position;
  Vec3f color;  // white is the scene's usual brightness

  bool operator==(const Lamp&) const = default;
};

/// How a scene looks its best.
struct Staging {
  Vec3f eye;
  Vec3f target;
  float fov;
  float aperture;
  float focus;
  Lamp lamp;
};

Staging staging_of(SceneName name);
/// Leaves out the cloth of the flag, which flag.h adds.
Scene build_scene(SceneName name, const Lamp& lamp);

}  // namespace kernelscope::raytracer
