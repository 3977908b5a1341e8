// The tuned Barnes-Hut tree walk. In the simple kernel, every thread walks the tree for one body with its own stack.
// Here a warp walks the tree once for a whole group of up to 64 nearby bodies.
//
// The warp has one stack and two queues in shared memory. Each lane pops a different cell and tests it against the
// group's bounding box. A cell that is far enough goes into the cell queue. A near cell is opened or, if it is small,
// its bodies go into the body queue. Whenever a queue has 32 entries, they are loaded into shared memory as a tile, and
// their accelerations are added up as in a direct sum. So traversal is a small part of the work.
//
// Groups come in all sizes, and one of 35 bodies spread over 32 lanes would leave nearly half of the work idle. So the
// warp is split into four teams of 8 lanes. Each team holds the whole group in its registers, up to 8 bodies in a lane,
// and takes a quarter of each tile. The teams' sums are added at the end. The kernel is compute-bound.
#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::nbody {
namespace {

constexpr int kWarpsInBlock = 4;
constexpr int kWalkBlocksPerMultiprocessor = 4;
constexpr int kBodiesClaimed = 16;
/// When the stack is taller than this, the warp pops one cell at a time. The stack can then grow by no more than the
/// depth of the tree.
constexpr int kMaxStackForFullWarp = 384;
constexpr int kStack = kMaxStackForFullWarp + kWarpSize + kMaxDepth;

__device__ float inverse_root(float square) {
  float inverse = 0;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
  return inverse;
}

/// Refines the hardware's 20-bit estimate with one third-order iteration.
__device__ double inverse_root(double square) {
  double estimate = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(square));
  const double error = 1 - (square * estimate * estimate);
  return estimate + (estimate * error * (0.5 + (0.375 * error)));
}

template <typename Real>
struct Shared {
  Cell<Real> cells[kWarpSize];
  Vec4<Real> bodies[kWarpSize];
  Branch stack[kStack];
  int cell_queue[2 * kWarpSize];
  int body_queue[(kMaxInLeaf + 1) * kWarpSize];
};

template <typename Real, bool WantsEnergy>
class Group {
 public:
  __device__ Group(const Walk<Real>& walk, Shared<Real>& shared, int first, int size)
      : walk_(walk), shared_(shared), first_(first), size_(size) {
#pragma unroll
    for (int i = 0; i < kMaxHeld; ++i) {
      const Vec4<Real> body = walk.bodies[first + min(place_of(i), size - 1)];
      positions_[i] = body.xyz();
      box_ = i == 0 ? Box<Real>::around(body) : box_.joined(Box<Real>::around(body));
    }
    for (int distance = 1; distance < kTeamLanes; distance *= 2)
      box_ = box_.joined({from_other_lane(box_.low, distance), from_other_lane(box_.high, distance)});
  }

  __device__ void walk() {
    interact_with_own_bodies();
    if (lane() == 0) shared_.stack[0] = *walk_.root;
    height_ = 1;
    for (Popped popped = pop(); popped.count > 0;) {
      test(popped);
      // The next cells are on their way from memory while the interactions are computed.
      popped = pop();
      // Once the stack is empty, partly filled batches must be processed too.
      const int fewest = popped.count > 0 ? kWarpSize : 1;
      while (queued_cells_ >= fewest) interact_with_cells();
      while (queued_bodies_ >= fewest) interact_with_bodies();
    }
#pragma unroll
    for (int i = 0; i < kMaxHeld; ++i) {
      for (int distance = kTeamLanes; distance < kWarpSize; distance *= 2)
        sums_[i] += from_other_lane(sums_[i], distance);
      if (team() == 0 && place_of(i) < size_) walk_.accelerations[walk_.order[first_ + place_of(i)]] = sums_[i];
    }
    if (lane() == 0) atomicAdd(walk_.interactions, static_cast<unsigned long long>(source_count_ + size_) * size_);
  }

 private:
  /// A double takes two registers, so a lane holds half as many bodies.
  static constexpr int kTeamLanes = sizeof(Real) == 4 ? 8 : 16;
  static constexpr int kTeams = kWarpSize / kTeamLanes;
  static constexpr int kMaxHeld = kMaxInGroup / kTeamLanes;

  __device__ static int lane() { return static_cast<int>(threadIdx.x) % kWarpSize; }
  __device__ static int team() { return lane() / kTeamLanes; }
  /// The place in the group of this lane's body number `i`.
  __device__ static int place_of(int i) { return (lane() % kTeamLanes) + (i * kTeamLanes); }

  __device__ static Vec4<Real> from_other_lane(Vec4<Real> own, int distance) {
    return {__shfl_xor_sync(kAllLanes, own.x, distance), __shfl_xor_sync(kAllLanes, own.y, distance),
            __shfl_xor_sync(kAllLanes, own.z, distance), __shfl_xor_sync(kAllLanes, own.w, distance)};
  }

  /// Calls `interact(source, i)` for this team's share of a tile and each body that this lane holds. It takes a few
  /// sources at once, so that their instructions can overlap. A copy of the loop for each number of bodies would need
  /// no branches, but together the copies overflow the instruction cache and are far slower.
  template <int AtOnce, typename Source, typename Interact>
  __device__ void for_each_pair(const Source* tile, Interact interact) {
#pragma unroll 1
    for (int first = 0; first < kWarpSize; first += AtOnce * kTeams) {
      Source sources[AtOnce];
#pragma unroll
      for (int turn = 0; turn < AtOnce; ++turn) sources[turn] = tile[first + (turn * kTeams) + team()];
#pragma unroll
      for (int i = 0; i < kMaxHeld; ++i) {
        if (i > 0 && i * kTeamLanes >= size_) break;
#pragma unroll
        for (const Source& source : sources) interact(source, i);
      }
    }
  }

  /// Reserves `width` entries at the end of a list for each lane that `has_one`, and returns the index of this lane's.
  __device__ static int claim(int& length, bool has_one, int width) {
    const unsigned lanes = __ballot_sync(kAllLanes, has_one);
    const int place = length + (width * __popc(lanes & ((1U << lane()) - 1)));
    length += width * __popc(lanes);
    return place;
  }

  /// A branch for each of the first `count` lanes.
  struct Popped {
    int count;
    Branch branch;
    Links links;
    Vec4<Real> center;
  };

  __device__ Popped pop() {
    __syncwarp();
    const int count = height_ > kMaxStackForFullWarp ? 1 : min(height_, kWarpSize);
    height_ -= count;
    const Branch branch = lane() < count ? shared_.stack[height_ + lane()] : -1;
    return {count, branch, walk_.links_of(branch), branch >= 0 ? walk_.cells[branch].center : Vec4<Real>{}};
  }

  __device__ void test(const Popped& popped) {
    const auto [count, branch, links, center] = popped;
    const bool has_branch = lane() < count;
    const int size = links.last - links.first + 1;
    const bool holds_group = links.first <= first_ && first_ <= links.last;
    const bool is_far = size > kTooFewForMultipole && !box_.is_too_near(center) && !holds_group;
    const bool opens = has_branch && !is_far && size > (holds_group ? size_ : kMaxInLeaf);
    const int bodies = has_branch && !is_far && !opens && !holds_group ? size : 0;
    __syncwarp();

    const int top = claim(height_, opens, 2);
    if (opens) {
      shared_.stack[top] = links.left;
      shared_.stack[top + 1] = links.right;
    }
    const int in_queue = claim(queued_cells_, is_far, 1);
    if (is_far) shared_.cell_queue[in_queue] = branch;
    if (!__any_sync(kAllLanes, bodies > 0)) return;
    const auto up_to_here = static_cast<int>(scan_warp(bodies));
#pragma unroll
    for (int i = 0; i < kMaxInLeaf; ++i) {
      if (i < bodies) shared_.body_queue[queued_bodies_ + up_to_here - bodies + i] = links.first + i;
    }
    queued_bodies_ += __shfl_sync(kAllLanes, up_to_here, kWarpSize - 1);
  }

  [[nodiscard]] __device__ Real inverse_of(Vec3<Real> towards) const {
    return inverse_root(
        fma(towards.z, towards.z, fma(towards.y, towards.y, fma(towards.x, towards.x, walk_.softening_squared))));
  }

  /// A part-filled batch repeats its last entry with no mass.
  __device__ int take_batch(int& queued) {
    const int taken = min(queued, kWarpSize);
    queued -= taken;
    source_count_ += taken;
    return taken;
  }

  __device__ void interact_with_cells() {
    const int taken = take_batch(queued_cells_);
    Cell<Real> own = walk_.cells[shared_.cell_queue[queued_cells_ + min(lane(), taken - 1)]];
    if (lane() >= taken) own.squares.w = 0;
    shared_.cells[lane()] = own;
    __syncwarp();
    for_each_pair<2>(shared_.cells, [&](const Cell<Real>& cell, int i) {
      const Vec3<Real> towards = cell.center.xyz() - positions_[i];
      add_multipole(sums_[i], cell, towards, inverse_of(towards), WantsEnergy);
    });
    __syncwarp();
  }

  __device__ void interact(int i, Vec4<Real> body, bool is_other) {
    const Vec3<Real> towards = body.xyz() - positions_[i];
    const Real inverse = inverse_of(towards);
    const Real potential = body.w * inverse;
    sums_[i] = with_w(sums_[i].xyz() + (towards * (potential * inverse * inverse)),
                      WantsEnergy && is_other ? sums_[i].w + potential : sums_[i].w);
  }

  __device__ void interact_with_bodies() {
    const int taken = take_batch(queued_bodies_);
    Vec4<Real> own = walk_.bodies[shared_.body_queue[queued_bodies_ + min(lane(), taken - 1)]];
    if (lane() >= taken) own.w = 0;
    shared_.bodies[lane()] = own;
    __syncwarp();
    for_each_pair<4>(shared_.bodies, [&](Vec4<Real> body, int i) { interact(i, body, true); });
    __syncwarp();
  }

  __device__ void interact_with_own_bodies() {
#pragma unroll 1
    for (int place = team(); place < size_; place += kTeams) {
      const Vec4<Real> body = walk_.bodies[first_ + place];
#pragma unroll
      for (int i = 0; i < kMaxHeld; ++i) interact(i, body, place != place_of(i));
    }
  }

  const Walk<Real>& walk_;
  Shared<Real>& shared_;
  int first_;
  int size_;
  Vec3<Real> positions_[kMaxHeld];
  Vec4<Real> sums_[kMaxHeld] = {};
  Box<Real> box_{};
  int height_ = 0;
  int queued_cells_ = 0;
  int queued_bodies_ = 0;
  int source_count_ = 0;
};

/// Each warp claims a few consecutive sorted bodies at a time, and handles each group that starts at one of them.
template <typename Real, bool WantsEnergy>
__global__ void __launch_bounds__(kWarpsInBlock* kWarpSize, kWalkBlocksPerMultiprocessor)
    walk_kernel(const KS_GRID_CONSTANT Walk<Real> walk, int* claimed) {
  __shared__ Shared<Real> shared[kWarpsInBlock];
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  for (;;) {
    const int first = walk.first + __shfl_sync(kAllLanes, lane == 0 ? atomicAdd(claimed, kBodiesClaimed) : 0, 0);
    if (first >= walk.end) return;
    const int own_size = lane < kBodiesClaimed && first + lane < walk.end ? walk.group_sizes[first + lane] : 0;
    for (unsigned starts = __ballot_sync(kAllLanes, own_size > 0); starts != 0; starts &= starts - 1) {
      const int offset = __ffs(starts) - 1;
      const int size = __shfl_sync(kAllLanes, own_size, offset);
      Group<Real, WantsEnergy>(walk, shared[threadIdx.x / kWarpSize], first + offset, size).walk();
    }
  }
}

}  // namespace

template <typename Real>
void walk_tuned(Device device, const Walk<Real>& walk, bool wants_energy, int* claimed) {
  constexpr int kThreads = kWarpsInBlock * kWarpSize;
  const auto kernel = wants_energy ? walk_kernel<Real, true> : walk_kernel<Real, false>;
  const int blocks = std::min(resident_blocks(device, kernel, kThreads),
                              divide_up(walk.end - walk.first, kWarpsInBlock * kBodiesClaimed));
  fill_bytes(device, claimed, 0, sizeof(*claimed));
  launch("tree walk", [&] { kernel<<<blocks, kThreads>>>(walk, claimed); });
}

template void walk_tuned(Device, const Walk<float>&, bool, int*);
template void walk_tuned(Device, const Walk<double>&, bool, int*);

}  // namespace kernelscope::nbody
