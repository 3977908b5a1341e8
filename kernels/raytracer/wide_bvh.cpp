// Dynamic programming chooses which binary nodes become wide nodes, so as to minimize their total surface area.
#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/raytracer/hierarchy.h"

namespace kernelscope::raytracer {
namespace {

/// A link of the binary hierarchy, in place, and its box.
struct Child {
  int* link = nullptr;
  Bounds bounds;
};

using Children = std::array<Child, kSlots>;

std::array<Child, 2> halves_of(BvhNode& node) {
  return {Child{&node.left, Bounds::between({node.x.x, node.y.x, node.z.x}, {node.x.z, node.y.z, node.z.z})},
          Child{&node.right, Bounds::between({node.x.y, node.y.y, node.z.y}, {node.x.w, node.y.w, node.z.w})}};
}

class Planner {
 public:
  explicit Planner(std::span<BvhNode> nodes) : nodes_(nodes), costs_(nodes.size()) {
    for (std::size_t index = nodes.size(); index-- > 0;) {
      auto [left, right] = halves_of(nodes[index]);
      left.bounds.include(right.bounds);
      Costs& costs = costs_[index];
      costs[0] = left.bounds.half_area() + best_slot_split(nodes[index], kSlots).cost;
      for (int slots = 2; slots < kSlots; ++slots)
        costs[slots - 1] = lesser(costs[0], best_slot_split(nodes[index], slots).cost);
    }
  }

  /// Those of the wide node that `child` becomes, first in the array.
  [[nodiscard]] Children children_of(const Child& child) const {
    Children children{child};
    Child* next = children.data();
    if (*child.link >= 0) spread(nodes_[*child.link], kSlots, next);
    return children;
  }

 private:
  /// The cost of a subtree for each number of its parent's slots that it may use, from 1 to 7.
  using Costs = std::array<float, kSlots - 1>;

  struct SlotSplit {
    int to_left = 1;
    float cost = INFINITY;
  };

  [[nodiscard]] const Costs& costs_of(int link) const {
    static constexpr Costs kOfLeaf{};
    return link < 0 ? kOfLeaf : costs_[link];
  }

  [[nodiscard]] SlotSplit best_slot_split(const BvhNode& node, int slots) const {
    const Costs& left = costs_of(node.left);
    const Costs& right = costs_of(node.right);
    SlotSplit best;
    for (int to_left = 1; to_left < slots; ++to_left) {
      if (const float cost = left[to_left - 1] + right[slots - to_left - 1]; cost < best.cost) best = {to_left, cost};
    }
    return best;
  }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the slots
  void spread(BvhNode& node, int slots, Child*& next) const {
    const int to_left = best_slot_split(node, slots).to_left;
    for (int own_slots = to_left; const Child& half : halves_of(node)) {
      const Costs& costs = costs_of(*half.link);
      if (costs[own_slots - 1] < costs[0]) {
        spread(nodes_[*half.link], own_slots, next);
      } else {
        *next++ = half;
      }
      own_slots = slots - to_left;
    }
  }

  std::span<BvhNode> nodes_;
  std::vector<Costs> costs_;
};

/// Assigns slots greedily: at each step, the child that lies furthest towards a free corner takes that corner's slot.
Children in_slots(Children children, const Bounds& whole) {
  std::array<std::array<float, kSlots>, kSlots> leaning{};
  int count = 0;
  for (; count < kSlots && children[count].link != nullptr; ++count) {
    const auto [x, y, z] = children[count].bounds.center() - whole.center();
    for (unsigned slot = 0; slot < kSlots; ++slot)
      leaning[count][slot] = ((slot & 1U) != 0 ? x : -x) + ((slot & 2U) != 0 ? y : -y) + ((slot & 4U) != 0 ? z : -z);
  }
  Children placed;
  for (; count > 0; --count) {
    int best = 0;
    for (int pair = 1; pair < count * kSlots; ++pair) {
      if (leaning[pair / kSlots][pair % kSlots] > leaning[best / kSlots][best % kSlots]) best = pair;
    }
    placed[best % kSlots] = children[best / kSlots];
    children[best / kSlots] = children[count - 1];
    leaning[best / kSlots] = leaning[count - 1];
    for (auto& row : leaning) row[best % kSlots] = -INFINITY;
  }
  return placed;
}

/// Rounds the boxes outwards onto the node's grid.
void quantise(const Children& children, const Bounds& whole, WideNode& node) {
  constexpr double kMargin = 1.0 / 32;  // of a cell: more than Slabs::kBias costs in rounding
  constexpr double kCells = 252;
  constexpr double kThinnest = 1.0 / 64;  // of the longest side, so that the margin covers rounding in any direction
  constexpr int kExponentBias = 127;
  for (int axis = 0; const auto& [along, of_origin] :
                     {std::pair{&Vec4f::x, &Vec3f::x}, {&Vec4f::y, &Vec3f::y}, {&Vec4f::z, &Vec3f::z}}) {
    const float low = whole.low.*along;
    const double side = std::max({double{whole.high.*along} - low, kThinnest * largest(whole.sides()), 1e-25});
    // Far from 0, a float cannot put the origin just one cell below the box.
    const float origin = std::nextafter(static_cast<float>(low - (side / kCells)), -kFar);
    const int exponent = std::ilogb((side + (double{low} - origin)) / kCells) + 1;
    const double cells_in_unit = std::ldexp(1, -exponent);
    node.origin.*of_origin = origin;
    node.exponents |= static_cast<std::uint32_t>(exponent + kExponentBias) << (8 * axis);
    for (int slot = 0; slot < kSlots; ++slot) {
      if (children[slot].link == nullptr) continue;
      const Bounds& box = children[slot].bounds;
      const auto byte = [&](float plane, double outwards) {
        return static_cast<std::uint32_t>(((double{plane} - origin) * cells_in_unit) + outwards) << (8 * (slot % 4));
      };
      node.planes[axis][0][slot / 4] |= byte(box.low.*along, -kMargin);
      node.planes[axis][1][slot / 4] |= byte(box.high.*along, 1 + kMargin);
    }
    ++axis;
  }
}

}  // namespace

std::vector<WideNode> widen_bvh(Bvh& bvh, std::vector<Shape>& shapes) {
  std::vector<WideNode> nodes(1);
  if (shapes.empty()) return nodes;
  const Planner planner(bvh.nodes);
  std::vector<Shape> ordered;
  ordered.reserve(shapes.size());
  std::vector<std::pair<Child, std::size_t>> pending{{{&bvh.root, bvh.bounds}, 0}};
  while (!pending.empty()) {
    const auto [parent, index] = pending.back();
    pending.pop_back();
    const Children children = in_slots(planner.children_of(parent), parent.bounds);
    WideNode node{.first_child = static_cast<int>(nodes.size()), .first_shape = static_cast<int>(ordered.size())};
    quantise(children, parent.bounds, node);
    for (int slot = 0; slot < kSlots; ++slot) {
      int* link = children[slot].link;
      if (link == nullptr) continue;
      node.contents |= (*link >= 0 ? 8U : (1U << leaf_count(*link)) - 1) << (4 * slot);
      if (*link >= 0) {
        pending.emplace_back(children[slot], nodes.size());
        nodes.emplace_back();
        continue;
      }
      const std::span<const Shape> leaf = std::span(shapes).subspan(leaf_first(*link), leaf_count(*link));
      *link = leaf_link(static_cast<int>(ordered.size()), leaf_count(*link));
      ordered.insert(ordered.end(), leaf.begin(), leaf.end());
    }
    nodes[index] = node;
  }
  shapes = std::move(ordered);
  return nodes;
}

KS_WIDE_SIMD std::uint32_t slots_met_out_of_line(const std::array<Slabs, 3>& slabs, float reach) {
  return slots_met(slabs, reach);
}

}  // namespace kernelscope::raytracer
