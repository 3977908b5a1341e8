// Single rays through the BVH that pictures use, for picking and for checks.
#pragma once

#include <span>
#include <vector>

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

struct Probe {
  Ray ray;
  float reach = kFar;
};

struct Finding {
  float distance;  // to the closest shape at any range; kFar for none
  float blocked;   // 1 if a shadow ray meets a shape within reach, else 0
};

/// Runs on the scene's device, and waits for it.
std::vector<Finding> cast_probes(const DeviceScene& scene, std::span<const Probe> probes);

}  // namespace kernelscope::raytracer
