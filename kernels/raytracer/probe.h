// Single rays through the traversals that pictures use: for picking, checks, timing and the heat map.
#pragma once

#include <span>
#include <vector>

#include "kernels/raytracer/hierarchy.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope::raytracer {

struct Probe {
  Ray ray;
  float reach = kFar;
};

struct Finding {
  float distance;  // to the closest shape at any range; kFar for none
  float blocked;   // 1 if a shadow ray hits a shape within reach, else 0
  bool is_back;    // whether the closest shape is seen from behind, or from inside
};

/// Runs on the hierarchy's device, and waits for it.
std::vector<Finding> cast_probes(const Hierarchy& hierarchy, Kernel kernel, std::span<const Probe> probes);

/// The closest hits. `rays` and `hits` are on the hierarchy's device.
void cast_rays(const Hierarchy& hierarchy, Kernel kernel, std::span<const Ray> rays, Hit* hits);
void cast_on_cpu(const WideBvhView& bvh, std::span<const Ray> rays, Hit* hits);
void cast_tuned(const WideBvhView& bvh, std::span<const Ray> rays, Hit* hits);

/// Colors each pixel by the nodes and shapes that its camera ray tests, up to white at `max_steps`.
void paint_steps(const Hierarchy& hierarchy, Kernel kernel, const Pinhole& view, float max_steps,
                 ImageView<Rgba8> image);

}  // namespace kernelscope::raytracer
