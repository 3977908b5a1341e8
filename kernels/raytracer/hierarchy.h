// The two hierarchies of a scene, which share its shapes, and how they are built.
#pragma once

#include <optional>
#include <span>

#include "kernels/raytracer/collapse.h"
#include "kernels/runtime/buffer.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::raytracer {

inline constexpr int kMaxShapes = 1 << 26;

/// In a device's memory.
struct Hierarchy {
  [[nodiscard]] BvhView binary() const {
    return {nodes.data(), list(), root.link, has_tree() ? root.bounds.reach() : 0};
  }
  [[nodiscard]] WideBvhView wide() const { return {wide_nodes.data(), list(), CenteredBox::around(root.bounds)}; }
  [[nodiscard]] ListedShapes list() const {
    return {shapes.data(), listed_spheres, listed_solids, static_cast<int>(listed_boxes.size()), listed_boxes.data()};
  }
  [[nodiscard]] bool has_tree() const { return wide_node_count > 0; }

  Device device = Device::cpu();
  Buffer<Shape> shapes;  // the listed ones, and then the others in the order of their leaves
  int listed = 0;
  int listed_spheres = 0;
  int listed_solids = 0;  // spheres and boxes
  Buffer<CenteredBox> listed_boxes;
  Buffer<BvhNode> nodes;
  Buffer<WideNode> wide_nodes;
  Subtree root;
  int wide_node_count = 0;
  int leaf_count = 0;
};

/// Keeps its scratch memory, so that a scene that moves can be built again for every frame.
class HierarchyBuilder {
 public:
  /// The first `listed` of the shapes stay out of the trees; there are at most kMaxListed.
  HierarchyBuilder(Device device, std::size_t shapes, int listed);

  /// `all` shapes are on the device, as many as the constructor was told. The tuned kernel merges them on the GPU.
  /// Otherwise, and if that tree is too deep to traverse, the CPU splits them. It waits for the device.
  void build(Kernel kernel, std::span<const Shape> all, Hierarchy& built);

 private:
  struct MergeScratch {
    MergeScratch(Device device, std::size_t shapes);

    Buffer<unsigned> limits;
    Buffer<sort::MortonPair> keys;
    sort::Sorter<std::uint64_t> sorter;
    Buffer<int> meetings;
    Buffer<Cluster> clusters;
  };

  std::optional<Subtree> merge(std::span<const Shape> shapes, const BinaryTree& tree);
  Subtree split(std::span<const Shape> shapes, const BinaryTree& tree);
  void collapse(const BinaryTree& tree, Hierarchy& built);

  Device device_;
  int listed_;
  Buffer<Plan> plans_;
  Buffer<int> order_;
  Buffer<int> final_order_;
  Buffer<PendingNode> pending_;
  Buffer<CollapseCounts> counts_;
  std::optional<MergeScratch> merging_;
};

/// For shapes on the host that do not move. On a GPU it lists a few of them.
Hierarchy build_hierarchy(Device device, Kernel builder, std::span<const Shape> shapes);
/// Chooses the builder that suits their number.
Hierarchy build_hierarchy(Device device, std::span<const Shape> shapes);

}  // namespace kernelscope::raytracer
