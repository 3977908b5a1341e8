// A binary hierarchy as its two builders leave it, with a plan for collapsing it into a wide one.
#pragma once

#include <span>
#include <vector>

#include "kernels/raytracer/bounds.h"
#include "kernels/raytracer/wide_bvh.h"
#include "kernels/runtime/device.h"
#include "kernels/sort/morton.h"

namespace kernelscope::raytracer {

/// A node or a leaf, with its box.
struct Subtree {
  Bounds bounds;
  int link = leaf_link(0, 0);
  int depth = 0;  // of its deepest leaf
};

KS_HOST_DEVICE inline BvhNode node_of(const Subtree& left, const Subtree& right) {
  const Bounds& a = left.bounds;
  const Bounds& b = right.bounds;
  return {{a.low.x, b.low.x, a.high.x, b.high.x},
          {a.low.y, b.low.y, a.high.y, b.high.y},
          {a.low.z, b.low.z, a.high.z, b.high.z},
          left.link,
          right.link};
}

KS_HOST_DEVICE inline Bounds left_bounds(const BvhNode& node) {
  return Bounds::between({node.x.x, node.y.x, node.z.x}, {node.x.z, node.y.z, node.z.z});
}
KS_HOST_DEVICE inline Bounds right_bounds(const BvhNode& node) {
  return Bounds::between({node.x.y, node.y.y, node.z.y}, {node.x.w, node.y.w, node.z.w});
}

/// The cost of testing a shape, relative to that of testing a wide node. It takes fewer instructions, but few lanes of
/// a warp share them.
inline constexpr float kShapeCost = 1.2F;

/// What a subtree would cost a random ray, for each number of slots that it may take in the wide node above it. In one
/// slot it must be a leaf or a wide node of its own; given more, its two halves can share them. Each plan follows from
/// those of the two halves, which is dynamic programming.
struct alignas(16) Plan {
  std::array<float, kSlots - 1> costs;  // for 1 to 7 slots
  int shapes;                           // if they fit in a leaf, one slot makes them a leaf
};

KS_HOST_DEVICE inline Plan plan_of(int link, const Bounds& bounds, const Plan* plans) {
  if (link >= 0) return plans[link];
  const float cost = kShapeCost * bounds.half_area() * static_cast<float>(leaf_count(link));
  return {{cost, cost, cost, cost, cost, cost, cost}, leaf_count(link)};
}

struct SlotSplit {
  int to_left = 1;
  float cost = INFINITY;
};

KS_HOST_DEVICE inline SlotSplit best_slot_split(const Plan& left, const Plan& right, int slots) {
  SlotSplit best;
  KS_UNROLL
  for (int to_left = 1; to_left < kSlots; ++to_left) {
    if (to_left >= slots) break;
    const float cost = left.costs[to_left - 1] + right.costs[slots - to_left - 1];
    if (cost < best.cost) best = {to_left, cost};
  }
  return best;
}

/// `plans` must hold those of the node's halves already.
KS_HOST_DEVICE inline Plan make_plan(const BvhNode& node, const Plan* plans) {
  const Plan left = plan_of(node.left, left_bounds(node), plans);
  const Plan right = plan_of(node.right, right_bounds(node), plans);
  const float area = left_bounds(node).joined(right_bounds(node)).half_area();
  Plan plan{};
  plan.shapes = left.shapes + right.shapes;
  plan.costs[0] = plan.shapes <= kMaxLeafShapes ? kShapeCost * area * static_cast<float>(plan.shapes)
                                                : area + best_slot_split(left, right, kSlots).cost;
  KS_UNROLL
  for (int slots = 2; slots < kSlots; ++slots)
    plan.costs[slots - 1] = lesser(plan.costs[0], best_slot_split(left, right, slots).cost);
  return plan;
}

/// Where a builder writes. Each array has room for an entry for each shape.
struct BinaryTree {
  BvhNode* nodes;
  Plan* plans;  // of each node
  int* order;   // a leaf is a run of this list of shapes
};

/// Splits from the top down, by the surface area heuristic. Everything is on the host. Returns the root.
Subtree split_on_cpu(std::span<const Shape> shapes, const BinaryTree& tree);

/// A subtree that is waiting to be merged.
struct Cluster {
  Subtree subtree;
  int spare_node;
};

/// The keys of the centers of the shapes' boxes. `limits` is six words of scratch.
void make_keys_tuned(Device device, std::span<const Shape> shapes, unsigned* limits, sort::MortonPair* keys);
/// Merges from the bottom up. `keys` are sorted, `meetings` are all -1, and the root is left in the first cluster.
void merge_clusters_tuned(std::span<const Shape> shapes, const sort::MortonPair* keys, int* meetings, Cluster* clusters,
                          const BinaryTree& tree);

}  // namespace kernelscope::raytracer
