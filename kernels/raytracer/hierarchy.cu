#include "kernels/raytracer/hierarchy.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

struct GatherShape {
  const Shape* from;
  const int* order;
  Shape* to;

  KS_HOST_DEVICE void operator()(std::size_t index) const { to[index] = from[order[index]]; }
};

template <typename T>
T first_of(const Buffer<T>& buffer) {
  T value;
  copy_bytes(buffer.device(), &value, buffer.data(), sizeof value);
  return value;
}

/// A warp tests a short list with all its lanes at work and the same instructions, which is quicker than a few steps in
/// a tree. So a tiny scene needs no tree. In a larger one, a floor would make the root's box useless for the things
/// that stand on it, and a few spheres among the triangles would make the lanes of a warp take turns.
std::vector<std::size_t> worth_listing(std::span<const Shape> shapes) {
  const float huge = bounds_of(shapes).half_area() / 2;
  const auto is_huge = [&](const Shape& shape) { return bounds_of(shape).half_area() > huge; };
  const auto first_few = [&](const auto& is_wanted) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < shapes.size() && found.size() <= kMaxListed; ++i) {
      if (is_wanted(shapes[i])) found.push_back(i);
    }
    return found;
  };
  std::vector<std::size_t> listed = first_few([&](const Shape& shape) {
    return shapes.size() <= kMaxListed || shape.kind != ShapeKind::kTriangle || is_huge(shape);
  });
  if (listed.size() > kMaxListed) listed = first_few(is_huge);
  listed.resize(std::min<std::size_t>(listed.size(), kMaxListed));
  return listed;
}

/// `shapes` are on the hierarchy's device.
void make_list(std::span<const Shape> shapes, Hierarchy& built) {
  std::vector<Shape> listed(shapes.size());
  copy_bytes(built.device, listed.data(), shapes.data(), shapes.size_bytes());
  std::ranges::stable_sort(listed, {}, &Shape::kind);
  copy_bytes(built.device, built.shapes.data(), listed.data(), shapes.size_bytes());
  built.listed = static_cast<int>(listed.size());
  built.listed_spheres = static_cast<int>(std::ranges::count(listed, ShapeKind::kSphere, &Shape::kind));
  built.listed_solids = built.listed - static_cast<int>(std::ranges::count(listed, ShapeKind::kTriangle, &Shape::kind));
  std::vector<CenteredBox> boxes;
  for (int index = built.listed_solids; index < built.listed; ++index) {
    const CenteredBox box = CenteredBox::around(bounds_of(listed[index]));
    if (boxes.empty() || boxes.back().center != box.center || boxes.back().half_sides != box.half_sides)
      boxes.push_back(box);
    boxes.back().shapes |= 1U << index;
  }
  built.listed_boxes = Buffer<CenteredBox>(built.device, boxes);
}

}  // namespace

HierarchyBuilder::MergeScratch::MergeScratch(Device device, std::size_t shapes)
    : limits(device, 6),
      keys(device, shapes),
      sorter(device, static_cast<int>(shapes), sort::Method::kRadix),
      meetings(device, shapes),
      clusters(device, shapes) {}

HierarchyBuilder::HierarchyBuilder(Device device, std::size_t shapes, int listed)
    : device_(device),
      listed_(listed),
      plans_(device, shapes - listed),
      order_(device, shapes - listed),
      final_order_(device, shapes),
      pending_(device, shapes - listed),
      counts_(device, 1) {}

std::optional<Subtree> HierarchyBuilder::merge(std::span<const Shape> shapes, [[maybe_unused]] const BinaryTree& tree) {
  try {
    if (!merging_) merging_.emplace(device_, shapes.size());
  } catch (const Unavailable&) {
    return std::nullopt;  // a model that only just fits on the GPU can still be split by the CPU
  }
  MergeScratch& scratch = *merging_;
  if constexpr (kBuiltWithCuda) {
    make_keys_tuned(device_, shapes, scratch.limits.data(), scratch.keys.data());
    scratch.sorter.start(Kernel::kTuned, scratch.keys.data());
    scratch.sorter.finish();
    scratch.meetings.fill_with_byte(0xFF);
    merge_clusters_tuned(shapes, scratch.sorter.pairs().data(), scratch.meetings.data(), scratch.clusters.data(), tree);
  }
  const Subtree root = first_of(scratch.clusters).subtree;
  return root.depth <= kMaxBvhDepth ? std::optional(root) : std::nullopt;
}

Subtree HierarchyBuilder::split(std::span<const Shape> shapes, const BinaryTree& tree) {
  if (!device_.is_gpu()) return split_on_cpu(shapes, tree);
  const std::size_t count = shapes.size();
  Buffer<Shape> on_host(Device::cpu(), count);
  Buffer<BvhNode> nodes(Device::cpu(), count);
  Buffer<Plan> plans(Device::cpu(), count);
  Buffer<int> order(Device::cpu(), count);
  copy_bytes(device_, on_host.data(), shapes.data(), shapes.size_bytes());
  const Subtree root = split_on_cpu(on_host.span(), {nodes.data(), plans.data(), order.data()});
  copy_bytes(device_, tree.nodes, nodes.data(), nodes.span().size_bytes());
  copy_bytes(device_, tree.plans, plans.data(), plans.span().size_bytes());
  copy_bytes(device_, tree.order, order.data(), order.span().size_bytes());
  return root;
}

void HierarchyBuilder::collapse(const BinaryTree& tree, Hierarchy& built) {
  // A wide node usually has more shapes to itself than this. If not, the array grows.
  constexpr std::size_t kFewShapesInNode = 5;
  built.wide_nodes.grow_to(device_, 1 + (order_.size() / kFewShapesInNode));
  const PendingNode root{built.root.link, listed_};
  CollapseCounts counts{.nodes = 1};
  copy_bytes(device_, pending_.data(), &root, sizeof root);
  copy_bytes(device_, counts_.data(), &counts, sizeof counts);
  for (int first = 0; first < counts.nodes;) {
    const int end = counts.nodes;
    if (built.wide_nodes.size() < static_cast<std::size_t>(end)) {
      Buffer<WideNode> larger(device_, end + (end / 2));
      copy_bytes(device_, larger.data(), built.wide_nodes.data(), first * sizeof(WideNode));
      built.wide_nodes = std::move(larger);
    }
    for_each(device_, "BVH collapse", end - first,
             Collapse{tree, pending_.data(), counts_.data(), built.wide_nodes.data(), final_order_.data(), first});
    counts = first_of(counts_);
    first = end;
  }
  built.wide_node_count = counts.nodes;
  built.leaf_count = counts.leaves;
}

void HierarchyBuilder::build(Kernel kernel, std::span<const Shape> all, Hierarchy& built) {
  built.device = device_;
  built.shapes.grow_to(device_, all.size());
  make_list(all.first(listed_), built);
  const std::span<const Shape> shapes = all.subspan(listed_);
  if (shapes.empty()) return;
  built.nodes.grow_to(device_, shapes.size());
  const BinaryTree tree{built.nodes.data(), plans_.data(), order_.data()};
  const std::optional<Subtree> merged =
      kernel == Kernel::kTuned && device_.is_gpu() ? merge(shapes, tree) : std::nullopt;
  built.root = merged ? *merged : split(shapes, tree);
  if (built.root.link < 0) {
    // A wide node is made from a binary one, so a scene that is a single leaf gets a node whose other half is empty.
    const BvhNode node = node_of(built.root, {built.root.bounds});
    copy_bytes(device_, tree.nodes, &node, sizeof node);
    built.root.link = 0;
  }
  collapse(tree, built);
  for_each(device_, "BVH shapes", shapes.size(),
           GatherShape{shapes.data(), final_order_.data() + listed_, built.shapes.data() + listed_});
}

Hierarchy build_hierarchy(Device device, std::span<const Shape> shapes) {
  // The CPU's trees are a few percent quicker to trace, and up to this size it takes only milliseconds to build one.
  constexpr std::size_t kMaxToSplit = 1 << 14;
  return build_hierarchy(device, shapes.size() <= kMaxToSplit ? Kernel::kSimple : Kernel::kTuned, shapes);
}

Hierarchy build_hierarchy(Device device, Kernel builder, std::span<const Shape> shapes) {
  Hierarchy built;
  if (!device.is_gpu()) {
    HierarchyBuilder(device, shapes.size(), 0).build(builder, shapes, built);
    return built;
  }
  // Each listed shape changes places with one at the front.
  const std::vector<std::size_t> listed = worth_listing(shapes);
  Buffer<Shape> uploaded(device, shapes);
  for (std::size_t place = 0; place < listed.size(); ++place) {
    if (listed[place] == place) continue;
    copy_bytes(device, uploaded.data() + listed[place], uploaded.data() + place, sizeof(Shape));
    copy_bytes(device, uploaded.data() + place, &shapes[listed[place]], sizeof(Shape));
  }
  HierarchyBuilder(device, shapes.size(), static_cast<int>(listed.size())).build(builder, uploaded.span(), built);
  return built;
}

}  // namespace kernelscope::raytracer
