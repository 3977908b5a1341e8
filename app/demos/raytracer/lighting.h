// Chooses the lighting for a user's model, because model files do not specify it.
#pragma once

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

/// Decides which sides of the model's emitters shine, and gives it the default sky unless those are enough to light it.
/// Returns whether it has that sky.
bool light_model(BuiltScene& built);

}  // namespace kernelscope::raytracer
