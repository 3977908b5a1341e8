// Builds a binary bounding volume hierarchy (BVH) on the GPU, by H-PLOC (Benthin and others, 2024). Two small kernels
// give each shape a Morton key (see sort/morton.h), a radix sort orders the keys, and one launch of merge_kernel then
// builds all levels of the tree. The simple builder, split_on_cpu(), works from the top down on the host.
//
// A good tree comes from merging, again and again, the two subtrees ("clusters") whose joint box has the least surface
// area, since rays are least likely to hit that box. Searching all pairs would take too long. But once the shapes are
// sorted by their keys, a cluster's best partner is nearly always within a few places of it.
//
// The sorted keys describe a tree of their own, in which a node is a range of keys that begin with the same bits. That
// tree is never stored, and only sets the order of the work. A thread starts at each shape and climbs it. Of the two
// threads that reach a node the first stops, and the second takes over the clusters of both, which are in global
// memory. An atomic exchange tells them which is which, so no thread waits for another block.
//
// Whenever that makes more than 16 clusters, the thread's whole warp helps, in shared memory: each lane takes one
// cluster and finds its nearest neighbour, and those that choose each other merge into a node of the BVH. This repeats
// until at most 16 are left, so that two such lists fit a warp, or at the root until one is left. A large shape is
// nobody's choice, so it rises unmerged to where the boxes are as large as it is.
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

/// Finds the box around the shapes' centers, which the keys are scaled to. `limits` receives the least x, y and z of
/// any center, and then the least -x, -y and -z, so that atomicMin() finds the greatest too.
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

  /// Merges the clusters of the ranges [first, middle) and [middle, end) of the sorted shapes, until at most `wanted`
  /// are left. A range's clusters are at the start of that same range of `clusters_`. Half the warp loads each list.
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

  /// Makes the list anew from the clusters of the lanes that keep theirs, in order and without gaps (stream
  /// compaction).
  __device__ void keep(const Cluster& own, bool is_kept) {
    const unsigned kept = __ballot_sync(kAllLanes, is_kept);
    __syncwarp();
    if (is_kept) list_[__popc(kept & ((1U << lane()) - 1))] = own;
    count_ = __popc(kept);
    __syncwarp();
  }

  /// Returns the lane, at most kSearchRadius away, whose cluster makes the smallest box with this lane's. Only the
  /// lower lane of a pair computes the area, and the upper one gets it by a shuffle.
  __device__ int nearest_to(const Bounds& own) const {
    constexpr unsigned kNone = ~0U;
    unsigned least = kNone;
    int nearest = lane();
#pragma unroll
    for (int apart = 1; apart <= kSearchRadius; ++apart) {
      // Positive floats sort as their bits do. The area's lowest bits are replaced to break ties, in a way that both
      // lanes of a pair agree on. So the lanes of the best pair of all always choose each other, and a row of equal
      // boxes merges two by two rather than into a chain.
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
      // Every cluster owns one unused entry of `nodes`, at first the one with its shape's place in the sorted order. A
      // merge fills the partner's and keeps its own, so no atomic counter is needed to allocate nodes.
      const Cluster partner = list_[nearest];
      const BvhNode node = node_of(own.subtree, partner.subtree);
      tree_.nodes[partner.spare_node] = node;
      // The plan is for collapsing this tree into the wide BVH later; see binary_tree.h.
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
      // The two threads meet at the place where their ranges touch. Each leaves the far end of its range there. The
      // first gets back -1 and stops. The second learns the node's whole range, and sees the clusters that the first
      // wrote, because this atomic also acts as a memory fence.
      const bool is_left = sort::is_left_half(keys, count, first, last);
      middle = is_left ? last + 1 : first;
      const int other_end = atomic_hand_over(meetings[middle], is_left ? first : last);
      climbs = other_end >= 0;
      (is_left ? last : first) = other_end;
    }
    __syncwarp();
    const bool is_root = climbs && last - first + 1 == count;
    // The warp serves, one after another, the lanes that are at the root or have more than kMaxUnmerged shapes.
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
