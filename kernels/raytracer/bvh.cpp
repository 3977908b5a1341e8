#include "kernels/raytracer/bvh.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

namespace kernelscope::raytracer {
namespace {

constexpr int kBins = 16;
/// Of visiting a node, where testing a shape costs 1.
constexpr float kNodeCost = 1;
/// From here on nodes are halved, which fits 2^24 more shapes into the depth that is left.
constexpr int kMaxHeuristicDepth = kMaxBvhDepth - 24;
/// Shapes are told apart by x, y, z and size. The last lets a floor leave the small things that stand on it.
constexpr int kKeys = 4;

struct Bounds {
  Vec3f low{kFar, kFar, kFar};
  Vec3f high{-kFar, -kFar, -kFar};

  void include(const Bounds& other) {
    low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)};
    high = {greater(high.x, other.high.x), greater(high.y, other.high.y), greater(high.z, other.high.z)};
  }
  [[nodiscard]] float half_area() const {
    const Vec3f sides = high - low;
    return (sides.x * sides.y) + (sides.y * sides.z) + (sides.z * sides.x);
  }
};

Bounds bounds_of(const Shape& shape) {
  if (shape.kind == ShapeKind::kTriangle) {
    Bounds bounds{shape.a, shape.a};
    bounds.include({shape.b, shape.b});
    bounds.include({shape.c, shape.c});
    return bounds;
  }
  const Vec3f reach = shape.kind == ShapeKind::kSphere ? Vec3f{1, 1, 1} * shape.radius()
                                                       : magnitudes(shape.out_of_box({shape.b.x, shape.b.y, 0})) +
                                                             magnitudes(shape.out_of_box({0, 0, shape.b.z}));
  return {shape.a - reach, shape.a + reach};
}

struct Item {
  Bounds bounds;
  std::array<float, kKeys> keys;
  std::size_t shape;
};

struct Group {
  Bounds bounds;
  int count = 0;

  void include(const Group& other) {
    bounds.include(other.bounds);
    count += other.count;
  }
  /// A ray meets a box in proportion to its area.
  [[nodiscard]] float cost() const { return bounds.half_area() * static_cast<float>(count); }
};

struct Split {
  int key = 0;
  float lowest = 0;
  float range = 0;
  int last_left_bin = 0;
  float cost = kFar;

  [[nodiscard]] int bin_of(const Item& item) const {
    return std::min(static_cast<int>((item.keys[key] - lowest) / range * kBins), kBins - 1);
  }
};

Split best_split_by(int key, std::span<const Item> items) {
  Split split{.key = key, .lowest = kFar};
  float highest = -kFar;
  for (const Item& item : items) {
    split.lowest = lesser(split.lowest, item.keys[key]);
    highest = greater(highest, item.keys[key]);
  }
  split.range = highest - split.lowest;
  if (split.range <= 0) return split;

  std::array<Group, kBins> bins;
  for (const Item& item : items) bins[split.bin_of(item)].include({item.bounds, 1});
  std::array<Group, kBins> from_bin_on = bins;
  for (int bin = kBins - 2; bin > 0; --bin) from_bin_on[bin].include(from_bin_on[bin + 1]);
  // The first and the last bin are never empty, so neither side is.
  Group left;
  for (int bin = 0; bin + 1 < kBins; ++bin) {
    if (bins[bin].count == 0) continue;
    left.include(bins[bin]);
    const float cost = left.cost() + from_bin_on[bin + 1].cost();
    if (cost < split.cost) {
      split.cost = cost;
      split.last_left_bin = bin;
    }
  }
  return split;
}

/// Moves the left child's items to the front and counts them; 0 if they are better off as one leaf.
std::size_t divide(std::span<Item> items, const Bounds& bounds, int depth) {
  Split best;
  if (items.size() > 1 && depth < kMaxHeuristicDepth) {
    for (int key = 0; key < kKeys; ++key) {
      const Split split = best_split_by(key, items);
      if (split.cost < best.cost) best = split;
    }
  }
  const float saving = ((static_cast<float>(items.size()) - kNodeCost) * bounds.half_area()) - best.cost;
  if (items.size() <= kMaxLeafShapes && saving <= 0) return 0;
  if (best.cost == kFar) return items.size() / 2;
  const auto right =
      std::ranges::partition(items, [&](const Item& it) { return best.bin_of(it) <= best.last_left_bin; });
  return items.size() - right.size();
}

struct Subtree {
  Bounds bounds;
  int link;
};

/// `first` is the place of `items` among all of them.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than kMaxBvhDepth
Subtree grow(Bvh& bvh, std::span<Item> items, std::size_t first, int depth) {
  bvh.depth = std::max(bvh.depth, depth);
  Bounds bounds;
  for (const Item& item : items) bounds.include(item.bounds);
  const std::size_t left_count = divide(items, bounds, depth);
  if (left_count == 0) return {bounds, leaf_link(static_cast<int>(first), static_cast<int>(items.size()))};

  const std::size_t index = bvh.nodes.size();
  bvh.nodes.emplace_back();
  const auto [left, left_link] = grow(bvh, items.first(left_count), first, depth + 1);
  const auto [right, right_link] = grow(bvh, items.subspan(left_count), first + left_count, depth + 1);
  bvh.nodes[index] = {{left.low.x, right.low.x, left.high.x, right.high.x},
                      {left.low.y, right.low.y, left.high.y, right.high.y},
                      {left.low.z, right.low.z, left.high.z, right.high.z},
                      left_link,
                      right_link};
  return {bounds, static_cast<int>(index)};
}

}  // namespace

Bvh build_bvh(std::vector<Shape>& shapes) {
  std::vector<Item> items;
  items.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    const Bounds bounds = bounds_of(shape);
    const Vec3f centre = mix(bounds.low, bounds.high, 0.5F);
    items.push_back({bounds, {centre.x, centre.y, centre.z, largest(bounds.high - bounds.low)}, items.size()});
  }

  Bvh bvh;
  if (!items.empty()) bvh.root = grow(bvh, items, 0, 0).link;

  std::vector<Shape> ordered;
  ordered.reserve(shapes.size());
  for (const Item& item : items) ordered.push_back(shapes[item.shape]);
  shapes = std::move(ordered);
  return bvh;
}

}  // namespace kernelscope::raytracer
