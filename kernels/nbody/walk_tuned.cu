// The tuned Barnes-Hut tree walk. In the simple kernel, every thread walks the tree for one body with its own stack.
// Here a block is one warp, and it walks the tree once for a whole group of up to 64 nearby bodies. Each lane keeps one
// or two of them, and their accelerations, in registers.
//
// The warp has one stack and two queues in shared memory. Each lane pops a different cell and tests it against the
// group's bounding box. A cell that is far enough goes into the cell queue. A near cell is opened or, if it is small,
// its bodies go into the body queue. Whenever a queue has 32 entries, they are loaded into shared memory as a tile, and
// every lane adds the accelerations from all of them, as in a direct sum. So traversal is a small part of the work.
//
// The kernel is compute-bound, and loses some speed to the lanes that groups leave idle when they are not full.
#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::nbody {
namespace {

constexpr int kWarpsPerMultiprocessor = 16;
/// When the stack is taller than this, the warp pops one cell at a time. The stack can then grow by no more than the
/// depth of the tree.
constexpr int kMaxStackForFullWarp = 384;
constexpr int kStack = kMaxStackForFullWarp + kWarpSize + kDeepest;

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

template <typename Real, bool WantsEnergy, int held>
class Group {
 public:
  __device__ Group(const Walk<Real>& walk, Shared<Real>& shared, int first, int size)
      : walk_(walk), shared_(shared), first_(first), size_(size) {
#pragma unroll
    for (int i = 0; i < held; ++i) {
      const Vec4<Real> body = walk.bodies[first + min(lane() + (i * kWarpSize), size - 1)];
      positions_[i] = body.xyz();
      box_ = i == 0 ? Box<Real>::around(body) : box_.joined(Box<Real>::around(body));
    }
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      const auto across = [&](Vec4<Real> own) {
        return Vec4<Real>{__shfl_xor_sync(kAllLanes, own.x, distance), __shfl_xor_sync(kAllLanes, own.y, distance),
                          __shfl_xor_sync(kAllLanes, own.z, distance), 0};
      };
      box_ = box_.joined({across(box_.low), across(box_.high)});
    }
  }

  __device__ void walk() {
    interact_with_own_bodies();
    shared_.stack[0] = *walk_.root;
    for (height_ = 1; height_ > 0;) {
      __syncwarp();
      test_cells();
      __syncwarp();
      // Once the stack is empty, partly filled batches must be processed too.
      const int fewest = height_ > 0 ? kWarpSize : 1;
      while (queued_cells_ >= fewest) interact_with_cells();
      while (queued_bodies_ >= fewest) interact_with_bodies();
    }
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if (const int place = lane() + (i * kWarpSize); place < size_)
        walk_.accelerations[walk_.order[first_ + place]] = sums_[i];
    }
    if (lane() == 0) atomicAdd(walk_.interactions, static_cast<unsigned long long>(source_count_ + size_) * size_);
  }

 private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x); }

  /// Reserves `width` entries at the end of a list for each lane that `has_one`, and returns the index of this lane's.
  __device__ static int claim(int& length, bool has_one, int width) {
    const unsigned lanes = __ballot_sync(kAllLanes, has_one);
    const int place = length + (width * __popc(lanes & ((1U << lane()) - 1)));
    length += width * __popc(lanes);
    return place;
  }

  __device__ void test_cells() {
    const int taken = height_ > kMaxStackForFullWarp ? 1 : min(height_, kWarpSize);
    height_ -= taken;
    const bool has_branch = lane() < taken;
    const Branch branch = has_branch ? shared_.stack[height_ + lane()] : -1;
    const Links links = walk_.links_of(branch);
    const int size = links.last - links.first + 1;
    const bool holds_group = links.first <= first_ && first_ <= links.last;
    const bool is_far = branch >= 0 && !box_.is_too_near(walk_.cells[branch].center) && !holds_group;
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
#pragma unroll 4
    for (int turn = 0; turn < kWarpSize; ++turn) {
      const Cell<Real> cell = shared_.cells[turn];
#pragma unroll
      for (int i = 0; i < held; ++i) {
        const Vec3<Real> towards = cell.center.xyz() - positions_[i];
        add_multipole(sums_[i], cell, towards, inverse_of(towards), WantsEnergy);
      }
    }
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
#pragma unroll 8
    for (int turn = 0; turn < kWarpSize; ++turn) {
#pragma unroll
      for (int i = 0; i < held; ++i) interact(i, shared_.bodies[turn], true);
    }
    __syncwarp();
  }

  __device__ void interact_with_own_bodies() {
#pragma unroll 4
    for (int place = 0; place < size_; ++place) {
      const Vec4<Real> body = walk_.bodies[first_ + place];
#pragma unroll
      for (int i = 0; i < held; ++i) interact(i, body, place != lane() + (i * kWarpSize));
    }
  }

  const Walk<Real>& walk_;
  Shared<Real>& shared_;
  int first_;
  int size_;
  Vec3<Real> positions_[held];
  Vec4<Real> sums_[held] = {};
  Box<Real> box_{};
  int height_ = 0;
  int queued_cells_ = 0;
  int queued_bodies_ = 0;
  int source_count_ = 0;
};

/// A block is one warp. It is given 32 consecutive sorted bodies, and handles each group that starts at one of them.
template <typename Real, bool WantsEnergy>
__global__ void __launch_bounds__(kWarpSize, kWarpsPerMultiprocessor) walk_kernel(Walk<Real> walk) {
  __shared__ Shared<Real> shared;
  const int first = walk.first + (blockIdx.x * kWarpSize);
  const int own = first + threadIdx.x;
  const int own_size = own < walk.end ? walk.group_sizes[own] : 0;
  for (unsigned starts = __ballot_sync(kAllLanes, own_size > 0); starts != 0; starts &= starts - 1) {
    const int offset = __ffs(starts) - 1;
    const int size = __shfl_sync(kAllLanes, own_size, offset);
    if (size > kWarpSize) {
      Group<Real, WantsEnergy, 2>(walk, shared, first + offset, size).walk();
    } else {
      Group<Real, WantsEnergy, 1>(walk, shared, first + offset, size).walk();
    }
  }
}

}  // namespace

template <typename Real>
void walk_tuned(const Walk<Real>& walk, bool wants_energy) {
  const auto kernel = wants_energy ? walk_kernel<Real, true> : walk_kernel<Real, false>;
  launch("tree walk", [&] { kernel<<<divide_up(walk.end - walk.first, kWarpSize), kWarpSize>>>(walk); });
}

template void walk_tuned(const Walk<float>&, bool);
template void walk_tuned(const Walk<double>&, bool);

}  // namespace kernelscope::nbody
