// Collapses a binary hierarchy into a wide one, as its plans say. A thread makes one wide node, and lists the children
// that are nodes too, for the next launch.
#pragma once

#include <cmath>

#include "kernels/raytracer/binary_tree.h"
#include "kernels/runtime/atomic.h"

namespace kernelscope::raytracer {

/// A wide node that is still to be made. It has the same index as its entry in the list of these.
struct PendingNode {
  int link;         // in the binary hierarchy
  int first_shape;  // of all those below it, in the final order
};

struct CollapseCounts {
  int nodes;  // pending or made
  int leaves;
};

struct Collapse {
  BinaryTree tree;
  PendingNode* pending;
  CollapseCounts* counts;
  WideNode* nodes;
  int* final_order;  // the shapes of a wide node's leaves follow one another here
  int first;         // of the nodes that this launch makes

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const PendingNode own = pending[first + index];
    Children children;
    const int count = gather(own.link, children);
    Bounds whole;
    for (int i = 0; i < count; ++i) whole.include(children[i].bounds);
    const Slots slots = assign_slots(children, count, whole);

    WideNode node{.first_shape = own.first_shape};
    quantize(children, slots, whole, node);
    int next_shape = own.first_shape;
    for (int slot = 0; slot < kSlots; ++slot) {
      if (slots[slot] == kEmpty) continue;
      const Child& child = children[slots[slot]];
      node.contents |= (child.is_leaf() ? (1U << child.shapes) - 1 : 8U) << (4 * slot);
      if (child.is_leaf()) place_leaf(child, next_shape);
    }
    const int inner = count_bits(node.contents & kNodeBits);
    node.first_child = inner > 0 ? atomic_add(counts->nodes, inner) : 0;
    atomic_add(counts->leaves, count - inner);
    for (int slot = 0, next_node = node.first_child; slot < kSlots; ++slot) {
      if (slots[slot] == kEmpty || children[slots[slot]].is_leaf()) continue;
      pending[next_node++] = {children[slots[slot]].link, next_shape};
      next_shape += children[slots[slot]].shapes;
    }
    nodes[first + index] = node;
  }

 private:
  struct Child {
    Bounds bounds;
    int* place;  // of its link, in its binary parent
    int link;
    int shapes;
    int slots;  // that it is still to be spread over

    [[nodiscard]] KS_HOST_DEVICE bool is_leaf() const { return shapes <= kMaxLeafShapes; }
  };
  using Children = std::array<Child, kSlots>;
  /// The child in each slot.
  using Slots = std::array<int, kSlots>;
  static constexpr int kEmpty = -1;

  /// Replaces nodes by their halves for as long as the plans say that it is cheaper. Returns how many children result.
  KS_HOST_DEVICE int gather(int link, Children& children) const {
    children[0] = {.link = link, .slots = kSlots};
    int count = 1;
    for (int i = 0; i < count;) {
      const int slots = children[i].slots;
      if (slots == 1) {
        ++i;
        continue;
      }
      BvhNode& parent = tree.nodes[children[i].link];
      const BvhNode node = parent;
      const Plan left = plan_of(node.left, left_bounds(node), tree.plans);
      const Plan right = plan_of(node.right, right_bounds(node), tree.plans);
      const int to_left = best_slot_split(left, right, slots).to_left;
      const auto half = [](const Bounds& bounds, int& place, int own_link, const Plan& plan, int offered) {
        const bool spreads = own_link >= 0 && plan.costs[offered - 1] < plan.costs[0];
        return Child{bounds, &place, own_link, plan.shapes, spreads ? offered : 1};
      };
      children[i] = half(left_bounds(node), parent.left, node.left, left, to_left);
      children[count++] = half(right_bounds(node), parent.right, node.right, right, slots - to_left);
    }
    return count;
  }

  /// Greedily: at each step, the child that lies furthest towards a free corner takes that corner's slot.
  KS_HOST_DEVICE static Slots assign_slots(const Children& children, int count, const Bounds& whole) {
    std::array<Vec3f, kSlots> offsets;
    KS_UNROLL
    for (int i = 0; i < kSlots; ++i) offsets[i] = i < count ? children[i].bounds.center() - whole.center() : Vec3f{};
    Slots slots{kEmpty, kEmpty, kEmpty, kEmpty, kEmpty, kEmpty, kEmpty, kEmpty};
    unsigned free_slots = (1U << kSlots) - 1;
    for (unsigned waiting = (1U << count) - 1; waiting != 0;) {
      unsigned best = (highest_bit(waiting) * kSlots) + highest_bit(free_slots);
      float furthest = -INFINITY;
      KS_UNROLL
      for (unsigned pair = 0; pair < kSlots * kSlots; ++pair) {
        const auto [x, y, z] = offsets[pair / kSlots];
        const float along = ((pair & 1U) != 0 ? x : -x) + ((pair & 2U) != 0 ? y : -y) + ((pair & 4U) != 0 ? z : -z);
        if (((waiting >> (pair / kSlots)) & (free_slots >> (pair % kSlots)) & 1U) == 0 || !(along > furthest)) continue;
        furthest = along;
        best = pair;
      }
      slots[best % kSlots] = static_cast<int>(best / kSlots);
      waiting ^= 1U << (best / kSlots);
      free_slots ^= 1U << (best % kSlots);
    }
    return slots;
  }

  /// Rounds the boxes outwards onto the node's grid.
  KS_HOST_DEVICE static void quantize(const Children& children, const Slots& slots, const Bounds& whole,
                                      WideNode& node) {
    constexpr double kMargin = 1.0 / 32;  // of a cell: more than Slabs::kBias costs in rounding
    constexpr double kCells = 252;
    constexpr double kThinnest = 1.0 / 64;  // of the longest side, so that the margin covers rounding in any direction
    constexpr int kExponentBias = 127;
    std::array<float, 3> origins{};
    KS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto along = [axis](const Vec4f& corner) { return std::array{corner.x, corner.y, corner.z}[axis]; };
      const double low = along(whole.low);
      const double side = std::fmax(std::fmax(along(whole.high) - low, kThinnest * largest(whole.sides())), 1e-25);
      // Far from 0, a float cannot put the origin just one cell below the box.
      const float origin = origins[axis] = std::nextafter(static_cast<float>(low - (side / kCells)), -kFar);
      const int exponent = std::ilogb((side + (low - origin)) / kCells) + 1;
      const double cells_in_unit = std::ldexp(1.0, -exponent);
      node.exponents |= static_cast<std::uint32_t>(exponent + kExponentBias) << (8 * axis);
      KS_UNROLL
      for (int slot = 0; slot < kSlots; ++slot) {
        if (slots[slot] == kEmpty) continue;
        const Bounds& box = children[slots[slot]].bounds;
        const auto byte = [&](double plane, double outwards) {
          return static_cast<std::uint32_t>(((plane - origin) * cells_in_unit) + outwards) << (8 * (slot % 4));
        };
        node.planes[axis][0][slot / 4] |= byte(along(box.low), -kMargin);
        node.planes[axis][1][slot / 4] |= byte(along(box.high), 1 + kMargin);
      }
    }
    node.origin = {origins[0], origins[1], origins[2]};
  }

  /// Lists a leaf's shapes from `next_shape` on, and makes the binary hierarchy point at them there.
  KS_HOST_DEVICE void place_leaf(const Child& leaf, int& next_shape) const {
    *leaf.place = leaf_link(next_shape, leaf.shapes);
    std::array<int, kMaxLeafShapes> links{leaf.link};
    for (int height = 1; height > 0;) {
      const int link = links[--height];
      if (link >= 0) {
        links[height++] = tree.nodes[link].right;
        links[height++] = tree.nodes[link].left;
        continue;
      }
      for (int i = 0; i < leaf_count(link); ++i) final_order[next_shape++] = tree.order[leaf_first(link) + i];
    }
  }
};

}  // namespace kernelscope::raytracer
