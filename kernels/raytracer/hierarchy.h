// Builds the two hierarchies of a scene, which share its shapes.
#pragma once

#include <vector>

#include "kernels/raytracer/bounds.h"
#include "kernels/raytracer/wide_bvh.h"

namespace kernelscope::raytracer {

inline constexpr int kMaxShapes = 1 << 26;

struct Bvh {
  std::vector<BvhNode> nodes;  // each before its children
  int root = leaf_link(0, 0);
  int depth = 0;
  Bounds bounds;
};

/// Splits by the surface area heuristic, and reorders `shapes` so that each leaf is a run of them.
Bvh build_bvh(std::vector<Shape>& shapes);

/// Collapses the nodes of `bvh` into wide ones, root first. It reorders `shapes` again, and updates `bvh` to match.
std::vector<WideNode> widen_bvh(Bvh& bvh, std::vector<Shape>& shapes);

}  // namespace kernelscope::raytracer
