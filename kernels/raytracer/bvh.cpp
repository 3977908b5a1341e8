// Builds a binary hierarchy on the CPU, from the top down. Each node is split where the surface area heuristic says.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "kernels/raytracer/hierarchy.h"
#include "kernels/runtime/atomic.h"

namespace kernelscope::raytracer {
namespace {

constexpr int kMaxBins = 16;
/// The cost of visiting a node, relative to the cost of testing a shape.
constexpr float kNodeCost = 0.7F;
/// From this depth on, nodes are split into equal halves, which guarantees that any scene fits within kMaxBvhDepth.
constexpr int kMaxHeuristicDepth = kMaxBvhDepth - std::countr_zero(unsigned{kMaxShapes});
/// Shapes can be split by x, y, z or size. Splitting by size separates a large floor from the small things on it.
constexpr int kKeys = 4;
constexpr std::size_t kMinForTask = 4096;

struct Item {
  Vec3f low;
  int shape;
  Vec3f high;
  float size;

  [[nodiscard]] Bounds bounds() const { return Bounds::between(low, high); }
  [[nodiscard]] Vec4f keys() const { return with_w(low + high, size); }
};

/// Spreads each key's range over the bins.
struct Binning {
  int bins;
  std::array<float, kKeys> lowest{};
  std::array<float, kKeys> scale{};

  Binning(std::size_t items, const Bounds& keys) : bins(static_cast<int>(std::min<std::size_t>(items + 1, kMaxBins))) {
    constexpr float kJustUnder = 0.9999F;
    constexpr float kMinRange = 1e-30F;
    lowest = std::bit_cast<std::array<float, kKeys>>(keys.low);
    scale = std::bit_cast<std::array<float, kKeys>>(keys.high - keys.low);
    for (float& range : scale) range = range > kMinRange ? kJustUnder * static_cast<float>(bins) / range : 0;
  }

  [[nodiscard]] std::array<int, kKeys> bins_of(const Item& item) const {
    const auto keys = std::bit_cast<std::array<float, kKeys>>(item.keys());
    std::array<int, kKeys> found{};
    for (int key = 0; key < kKeys; ++key) found[key] = static_cast<int>((keys[key] - lowest[key]) * scale[key]);
    return found;
  }
};

struct Group {
  Bounds bounds;
  int count = 0;

  void include(const Group& other) {
    bounds.include(other.bounds);
    count += other.count;
  }
  [[nodiscard]] float cost() const { return bounds.half_area() * static_cast<float>(count); }
};

struct Split {
  int key = 0;
  int last_left_bin = 0;
  float cost = kFar;
};

Split best_split(std::span<const Item> items, const Binning& binning) {
  std::array<std::array<Group, kKeys>, kMaxBins> bins;
  for (const Item& item : items) {
    const Group one{item.bounds(), 1};
    const std::array<int, kKeys> found = binning.bins_of(item);
    for (int key = 0; key < kKeys; ++key) bins[found[key]][key].include(one);
  }
  Split best;
  for (int key = 0; key < kKeys; ++key) {
    std::array<float, kMaxBins> cost_after{};
    Group right;
    for (int bin = binning.bins - 1; bin > 0; --bin) {
      right.include(bins[bin][key]);
      cost_after[bin - 1] = right.count > 0 ? right.cost() : kFar;
    }
    Group left;  // the first bin is never empty
    for (int bin = 0; bin + 1 < binning.bins; ++bin) {
      left.include(bins[bin][key]);
      if (const float cost = left.cost() + cost_after[bin]; cost < best.cost) best = {key, bin, cost};
    }
  }
  return best;
}

/// Finds `bounds`, moves the left child's items to the front and counts them; 0 if they are better off as one leaf.
KS_WIDE_SIMD std::size_t divide(std::span<Item> items, int depth, Bounds& bounds) {
  Bounds all;
  Bounds keys;
  for (const Item& item : items) {
    all.include(item.bounds());
    keys.include({item.keys(), item.keys()});
  }
  bounds = all;
  if (items.size() == 1) return 0;
  const Binning binning(items.size(), keys);
  const Split best = depth < kMaxHeuristicDepth ? best_split(items, binning) : Split();
  const float saving = ((static_cast<float>(items.size()) - kNodeCost) * all.half_area()) - best.cost;
  if (items.size() <= kMaxLeafShapes && saving <= 0) return 0;
  if (best.cost == kFar) return items.size() / 2;
  const auto right = std::ranges::partition(
      items, [&](const Item& item) { return binning.bins_of(item)[best.key] <= best.last_left_bin; });
  return items.size() - right.size();
}

class Builder {
 public:
  Builder(std::span<Item> items, const BinaryTree& tree) : items_(items), tree_(tree) {}

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than kMaxBvhDepth
  Subtree grow(std::size_t first, std::size_t count, int depth) {
    Bounds bounds;
    const std::size_t left_count = divide(items_.subspan(first, count), depth, bounds);
    if (left_count == 0) return {bounds, leaf_link(static_cast<int>(first), static_cast<int>(count))};

    const int index = atomic_add(node_count_, 1);
    Subtree left;
    Subtree right;
    if (count < kMinForTask) {
      left = grow(first, left_count, depth + 1);
      right = grow(first + left_count, count - left_count, depth + 1);
    } else {
#pragma omp task shared(left)
      left = grow(first, left_count, depth + 1);
      right = grow(first + left_count, count - left_count, depth + 1);
#pragma omp taskwait
    }
    tree_.nodes[index] = node_of(left, right);
    tree_.plans[index] = make_plan(tree_.nodes[index], tree_.plans);
    return {bounds, index, std::max(left.depth, right.depth) + 1};
  }

 private:
  std::span<Item> items_;
  BinaryTree tree_;
  int node_count_ = 0;
};

}  // namespace

Subtree split_on_cpu(std::span<const Shape> shapes, const BinaryTree& tree) {
  std::vector<Item> items(shapes.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Bounds bounds = bounds_of(shapes[i]);
    items[i] = {bounds.low.xyz(), static_cast<int>(i), bounds.high.xyz(), largest(bounds.sides())};
  }
  Builder builder(items, tree);
  Subtree root;
#pragma omp parallel
#pragma omp single nowait
  root = builder.grow(0, items.size(), 0);
  std::ranges::transform(items, tree.order, &Item::shape);
  return root;
}

}  // namespace kernelscope::raytracer
