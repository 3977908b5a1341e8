#include "app/demos/raytracer/hierarchy_checks.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <string_view>
#include <utility>

#include "app/core/running_check.h"

namespace kernelscope::raytracer {
namespace {

/// The same for any order of the same shapes.
std::size_t checksum_of(std::span<const Shape> shapes) {
  std::size_t sum = 0;
  for (const Shape& shape : shapes) {
    const auto bytes = std::bit_cast<std::array<char, 3 * sizeof(Vec3f)>>(std::array{shape.a, shape.b, shape.c});
    sum += std::hash<std::string_view>()({bytes.data(), bytes.size()}) * ((2 * std::size_t{1} * shape.material) + 1);
  }
  return sum;
}

/// Walks a hierarchy from its root. Each method returns the true box of the shapes that it finds.
class HierarchyWalker {
 public:
  HierarchyWalker(std::span<const Shape> shapes, int listed) : shapes_(shapes), visits_(shapes.size()) {
    visit(0, listed);
  }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than kMaxBvhDepth
  Bounds walk(const std::vector<BvhNode>& nodes, int link, int depth) {
    if (link < 0) return visit(leaf_first(link), leaf_count(link));
    if (!can_enter(link, nodes.size(), depth)) return {};
    const BvhNode& node = nodes[link];
    return inside(left_bounds(node), walk(nodes, node.left, depth + 1), link)
        .joined(inside(right_bounds(node), walk(nodes, node.right, depth + 1), link));
  }

  // NOLINTNEXTLINE(misc-no-recursion): as above
  Bounds walk(const std::vector<WideNode>& nodes, int index, int depth) {
    if (!can_enter(index, nodes.size(), depth)) return {};
    const WideNode& node = nodes[index];
    Bounds whole;
    int next_node = node.first_child;
    int next_shape = node.first_shape;
    for (int slot = 0; slot < kSlots; ++slot) {
      const unsigned contents = (node.contents >> (4 * slot)) & 0xFU;
      const int shapes = std::popcount(contents & kShapeBits);
      const Bounds found =
          (contents & kNodeBits) != 0 ? walk(nodes, next_node++, depth + 1) : visit(next_shape, shapes);
      next_shape += shapes;
      whole.include(inside(Bounds::between(corner_of(node, slot, 0), corner_of(node, slot, 1)), found, index));
    }
    return whole;
  }

  void report(std::string_view name, Checks& checks) {
    for (std::size_t shape = 0; shape < visits_.size(); ++shape) {
      flaws_.add(std::abs(visits_[shape] - 1),
                 [&] { return fmt::format("shape {}, is in {} leaves and should be in 1", shape, visits_[shape]); });
    }
    flaws_.report_count(fmt::format("{} of {} shapes: flaws", name, shapes_.size()), checks);
  }

 private:
  static Vec3f corner_of(const WideNode& node, int slot, int side) {
    const auto offset = [&](int axis) {
      const unsigned cell = (node.planes[axis][side][slot / 4] >> (8 * (slot % 4))) & 0xFFU;
      return std::ldexp(static_cast<float>(cell), static_cast<int>((node.exponents >> (8 * axis)) & 0xFFU) - 127);
    };
    return node.origin + Vec3f{offset(0), offset(1), offset(2)};
  }

  bool can_enter(int node, std::size_t nodes, int depth) {
    const bool can = node >= 0 && std::cmp_less(node, nodes) && depth < kMaxBvhDepth && entered_++ <= shapes_.size();
    flaws_.add(can ? 0 : 1,
               [&] { return fmt::format("node {}, which is too deep, is in a cycle or does not exist", node); });
    return can;
  }

  Bounds visit(int first, int count) {
    Bounds whole;
    for (int shape = first; shape < first + count; ++shape) {
      const bool exists = static_cast<std::size_t>(shape) < shapes_.size();
      flaws_.add(exists ? 0 : 1, [&] { return fmt::format("shape {}, which does not exist", shape); });
      if (!exists) break;
      ++visits_[shape];
      whole.include(bounds_of(shapes_[shape]));
    }
    return whole;
  }

  Bounds inside(const Bounds& box, const Bounds& found, int node) {
    // A GPU fuses the multiplications and additions that give a turned box its corners, and so rounds them differently.
    constexpr float kTwoRoundings = 0x1p-22F;
    const float sticks_out =
        greater(largest(box.low.xyz() - found.low.xyz()), largest(found.high.xyz() - box.high.xyz()));
    flaws_.add(sticks_out <= kTwoRoundings * box.reach() ? 0 : 1,
               [&] { return fmt::format("node {}, has a shape {} outside a box", node, sticks_out); });
    return found;
  }

  std::span<const Shape> shapes_;
  std::vector<int> visits_;
  std::size_t entered_ = 0;  // no tree has more nodes than shapes
  RunningCheck flaws_;
};

}  // namespace

void check_hierarchy(const Hierarchy& built, std::span<const Shape> shapes, Checks& checks) {
  const std::vector<Shape> ordered = built.shapes.download();
  const bool are_same = ordered.size() == shapes.size() && checksum_of(ordered) == checksum_of(shapes);
  checks.expect_within(fmt::format("BVH of {} shapes: the same shapes", shapes.size()), are_same ? 0 : 1, 0,
                       "their checksums differ");
  HierarchyWalker binary(ordered, built.listed);
  binary.walk(built.nodes.download(), built.root.link, 0);
  binary.report("binary BVH", checks);
  HierarchyWalker wide(ordered, built.listed);
  if (built.has_tree()) wide.walk(built.wide_nodes.download(), 0, 0);
  wide.report("wide BVH", checks);
}

}  // namespace kernelscope::raytracer
