#pragma once

#include <memory>

#include "app/core/workload.h"
#include "app/demos/raytracer/model.h"
#include "kernels/raytracer/film.h"

namespace kernelscope::raytracer {

/// Traces `samples` paths for each pixel and tone-maps the result.
std::unique_ptr<Workload> make_workload(Device device, std::shared_ptr<const BuiltScene> built,
                                        std::string_view environment, const Shot& shot, Size size, int samples);
/// The herd is made of `model`, if there is one.
std::vector<Case> standard_cases(const Frame& frame, const std::shared_ptr<const Model>& model);

}  // namespace kernelscope::raytracer
