#pragma once

#include <span>

#include "app/core/checks.h"
#include "kernels/raytracer/hierarchy.h"

namespace kernelscope::raytracer {

/// Checks that both hierarchies hold each of `shapes` once, and that each shape lies inside every box above it. Rays
/// alone would seldom notice one lost triangle among a million.
void check_hierarchy(const Hierarchy& built, std::span<const Shape> shapes, Checks& checks);

}  // namespace kernelscope::raytracer
