// Scenes for checking the path tracer.
#pragma once

#include <string>
#include <vector>

#include "kernels/raytracer/film.h"
#include "kernels/raytracer/probe.h"
#include "kernels/runtime/random.h"

namespace kernelscope::raytracer {

/// Every pixel of a picture that is about square has the same radiance, known without tracing a ray.
struct KnownScene {
  std::string name;
  Scene scene;
  Shot shot;
  Vec3d radiance;
};

std::vector<KnownScene> known_scenes();

/// Overlapping shapes of all three kinds and many sizes, round the origin.
Scene random_scene(Random& random, int shapes);
/// From among those shapes; some run exactly along an axis.
std::vector<Probe> random_probes(Random& random, int count);

}  // namespace kernelscope::raytracer
