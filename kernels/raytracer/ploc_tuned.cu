// Builds a binary hierarchy on the GPU in one launch, by H-PLOC (Benthin and others, 2024).
//
// A good tree comes from merging, again and again, the two subtrees ("clusters") whose joint box is smallest. Searching
// all pairs would take too long. But once the shapes are sorted by their Morton keys, a cluster's best partner is
// nearly always within a few places of it.
//
// A thread starts at each shape, and climbs the tree that the sorted keys describe. Of the two threads that reach a
// node the first stops, and the second takes over the clusters of both. Whenever that makes more than 16, its whole
// warp helps: each lane takes one cluster and finds its nearest neighbour, and those that choose each other merge,
// until at most 16 are left. A large shape is nobody's choice, so it rises unmerged to where the boxes are as large as
// it is.
//
// The kernel is bound by latency: near the root there are few nodes, and each must wait for the one below.
#include "kernels/raytracer/binary_tree.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {
namespace {

constexpr int kKeyThreads = 256;
constexpr int kMergeThreads = 64;
constexpr int kMaxUnmerged = kWarpSize / 2;
constexpr int kSearchRadius = 8;
/// Marks the end of a list of fewer than kMaxUnmerged clusters.
constexpr int kNoCluster = leaf_link(0, 0);

/// Turns a float's bits into a number that sorts as the float does, so that integer atomics can find a minimum.
__device__ unsigned ordered_bits(float value) {
  const unsigned bits = __float_as_uint(value);
  return (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
}
__device__ float from_ordered_bits(unsigned bits) {
  return __uint_as_float((bits >> 31U) != 0 ? bits & 0x7FFFFFFFU : ~bits);
}

/// `limits` receives the least x, y and z of any center, and then the least -x, -y and -z.
__global__ void __launch_bounds__(kKeyThreads) limits_kernel(const Shape* shapes, int count, unsigned* limits) {
  Bounds centers;
  for (int i = static_cast<int>((blockIdx.x * kKeyThreads) + threadIdx.x); i < count; i += gridDim.x * kKeyThreads) {
    const Vec3f center = bounds_of(Shape(shapes[i])).center();
    centers.include(Bounds::between(center, center));
  }
  const float own[] = {centers.low.x, centers.low.y, centers.low.z, -centers.high.x, -centers.high.y, -centers.high.z};
#pragma unroll
  for (int i = 0; i < 6; ++i) {
    const unsigned least = min_over_warp(ordered_bits(own[i]));
    if (threadIdx.x % kWarpSize == 0) atomicMin(limits + i, least);
  }
}

__global__ void __launch_bounds__(kKeyThreads)
    keys_kernel(const Shape* shapes, int count, const unsigned* limits, sort::MortonPair* keys) {
  const int index = static_cast<int>((blockIdx.x * kKeyThreads) + threadIdx.x);
  if (index >= count) return;
  const auto corner = [](const unsigned* bits) {
    return Vec3f{from_ordered_bits(bits[0]), from_ordered_bits(bits[1]), from_ordered_bits(bits[2])};
  };
  const Vec3f low = corner(limits);
  const Vec3f place = (bounds_of(Shape(shapes[index])).center() - low) / largest(-corner(limits + 3) - low);
  // If all the centers are one point, `place` is NaN, which __saturatef() makes 0.
  const auto cell = [](float along) { return static_cast<unsigned>(__saturatef(along) * (sort::kMortonCells - 1)); };
  keys[index] = {sort::morton_key(cell(place.x), cell(place.y), cell(place.z)), static_cast<unsigned>(index)};
}

/// A warp's list of up to 32 clusters, in shared memory. The whole warp calls each method.
class Merger {
 public:
  __device__ Merger(Cluster* list, Cluster* clusters, const BinaryTree& tree)
      : list_(list), clusters_(clusters), tree_(tree) {}

  /// Merges the clusters of the ranges [first, middle) and [middle, end) until at most `wanted` are left. A range keeps
  /// its clusters in its first places.
  __device__ void merge(int first, int middle, int end, int wanted) {
    const bool is_left = lane() < kMaxUnmerged;
    const int place = is_left ? first + lane() : middle + lane() - kMaxUnmerged;
    Cluster own{};
    if (place < (is_left ? middle : end)) own = clusters_[place];
    keep(own, own.subtree.link != kNoCluster);
    while (count_ > wanted) merge_neighbours();
    if (lane() < min(kMaxUnmerged, end - first))
      clusters_[first + lane()] = lane() < count_ ? list_[lane()] : Cluster{};
    __syncwarp();
  }

 private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x) % kWarpSize; }

  /// Makes the list anew, from the clusters of the lanes that keep theirs.
  __device__ void keep(const Cluster& own, bool is_kept) {
    const unsigned kept = __ballot_sync(kAllLanes, is_kept);
    __syncwarp();
    if (is_kept) list_[__popc(kept & ((1U << lane()) - 1))] = own;
    count_ = __popc(kept);
    __syncwarp();
  }

  /// Returns the lane whose cluster makes the smallest box with this lane's.
  __device__ int nearest_to(const Bounds& own) const {
    constexpr unsigned kNone = ~0U;
    unsigned least = kNone;
    int nearest = lane();
#pragma unroll
    for (int apart = 1; apart <= kSearchRadius; ++apart) {
      // The lowest bits break ties, in a way that both lanes of a pair agree on. So the best pair of all always chooses
      // each other, and a row of equal boxes merges two by two rather than into a chain.
      unsigned ahead = kNone;
      if (lane() + apart < count_) {
        const float area = own.joined(list_[lane() + apart].subtree.bounds).half_area();
        ahead = (__float_as_uint(area) & 0x7FFFFFC0U) | (apart << 1U) | (lane() / apart % 2);
      }
      const unsigned behind = __shfl_up_sync(kAllLanes, ahead, apart);
      if (ahead < least) least = ahead, nearest = lane() + apart;
      if (lane() >= apart && behind < least) least = behind, nearest = lane() - apart;
    }
    return nearest;
  }

  __device__ void merge_neighbours() {
    Cluster own = list_[min(lane(), count_ - 1)];
    const int nearest = nearest_to(own.subtree.bounds);
    const bool is_mutual = __shfl_sync(kAllLanes, nearest, nearest) == lane();
    if (is_mutual && lane() < nearest) {
      // Every cluster has one unused node. A merge uses the partner's and keeps its own, so no counter is needed.
      const Cluster partner = list_[nearest];
      const BvhNode node = node_of(own.subtree, partner.subtree);
      tree_.nodes[partner.spare_node] = node;
      tree_.plans[partner.spare_node] = make_plan(node, tree_.plans);
      own.subtree = {own.subtree.bounds.joined(partner.subtree.bounds), partner.spare_node,
                     max(own.subtree.depth, partner.subtree.depth) + 1};
    }
    keep(own, lane() < count_ && (!is_mutual || lane() <= nearest));
  }

  Cluster* list_;
  Cluster* clusters_;
  BinaryTree tree_;
  int count_ = 0;
};

__global__ void __launch_bounds__(kMergeThreads)
    merge_kernel(const Shape* shapes, int count, const sort::MortonPair* keys, int* meetings, Cluster* clusters,
                 BinaryTree tree) {
  __shared__ uint4 memory[kMergeThreads * sizeof(Cluster) / sizeof(uint4)];
  const unsigned first_of_warp = threadIdx.x / kWarpSize * kWarpSize;
  Merger merger(reinterpret_cast<Cluster*>(memory) + first_of_warp, clusters, tree);
  int first = static_cast<int>((blockIdx.x * kMergeThreads) + threadIdx.x);
  int last = first;
  if (first < count) {
    const auto shape = static_cast<int>(keys[first].value);
    tree.order[first] = shape;
    clusters[first] = {{bounds_of(Shape(shapes[shape])), leaf_link(first, 1)}, first};
  }
  // Threads that have stopped climbing stay in the loop, to help the others with their merges.
  for (bool climbs = first < count && count > 1; __any_sync(kAllLanes, climbs);) {
    int middle = 0;
    if (climbs) {
      // Each of the two threads leaves the far end of its range, so the second learns the whole range of the node.
      const bool is_left = sort::is_left_half(keys, count, first, last);
      middle = is_left ? last + 1 : first;
      const int other_end = atomic_hand_over(meetings[middle], is_left ? first : last);
      climbs = other_end >= 0;
      (is_left ? last : first) = other_end;
    }
    __syncwarp();
    const bool is_root = climbs && last - first + 1 == count;
    for (unsigned asking = __ballot_sync(kAllLanes, is_root || (climbs && last - first >= kMaxUnmerged)); asking != 0;
         asking &= asking - 1) {
      const auto of_asker = [&](int value) { return __shfl_sync(kAllLanes, value, __ffs(asking) - 1); };
      merger.merge(of_asker(first), of_asker(middle), of_asker(last + 1), of_asker(is_root ? 1 : kMaxUnmerged));
    }
    climbs = climbs && !is_root;
  }
}

}  // namespace

void make_keys_tuned(Device device, std::span<const Shape> shapes, unsigned* limits, sort::MortonPair* keys) {
  const auto count = static_cast<int>(shapes.size());
  const int blocks = divide_up(count, kKeyThreads);
  fill_bytes(device, limits, 0xFF, 6 * sizeof(*limits));
  launch("BVH limits", [&] {
    limits_kernel<<<std::min(blocks, 4 * device.info().multiprocessors), kKeyThreads>>>(shapes.data(), count, limits);
  });
  launch("BVH keys", [&] { keys_kernel<<<blocks, kKeyThreads>>>(shapes.data(), count, limits, keys); });
}

void merge_clusters_tuned(std::span<const Shape> shapes, const sort::MortonPair* keys, int* meetings, Cluster* clusters,
                          const BinaryTree& tree) {
  const auto count = static_cast<int>(shapes.size());
  launch("BVH merge", [&] {
    merge_kernel<<<divide_up(count, kMergeThreads), kMergeThreads>>>(shapes.data(), count, keys, meetings, clusters,
                                                                     tree);
  });
}

}  // namespace kernelscope::raytracer
