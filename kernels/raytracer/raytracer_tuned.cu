// The tuned path tracer. It uses persistent warps with path regeneration, and the wide BVH of wide_bvh.h. Only as many
// blocks are launched as the GPU can run at once, and each lane takes pixel after pixel from a global atomic counter. A
// lane keeps its path in registers and its traversal stack in local memory. There is no shared memory.
//
// Paths differ widely in their number of bounces, and rays in their number of traversal steps. In the simple kernel a
// warp waits for its slowest ray, and then for its longest path. Here all lanes run the same traversal loop, whether
// they have a shadow ray or the bounce ray that follows it. When only a few lanes are still tracing, those pause while
// the others shade their hits, start their next sample, or claim a new pixel. One lane takes all the samples of a
// pixel, in order, so the result does not depend on which lane claimed it.
//
// The speed is limited by the remaining warp divergence, that is, by lanes that are idle in each phase, not by memory.
#include <algorithm>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocksPerMultiprocessor = 5;
/// A warp leaves the traversal loop when this many lanes or fewer are still tracing, so that the rest can get new work.
constexpr int kFewTracing = 8;

__device__ unsigned lanes_where(bool condition) { return __ballot_sync(kAllLanes, static_cast<int>(condition)); }

/// Gives consecutive jobs to the `asking` lanes with one atomic. The whole warp calls it.
__device__ unsigned claim_job(unsigned asking, unsigned* next_job) {
  const unsigned lane = threadIdx.x % kWarpSize;
  unsigned first = 0;
  if (lane == 0) first = atomicAdd(next_job, __popc(asking));
  return __shfl_sync(kAllLanes, first, 0) + __popc(asking & ((1U << lane) - 1));
}

/// What one lane is doing. The whole warp calls each method.
template <bool is_textured>
class Lane {
 public:
  /// A lane that has finished tracing shades its hit and starts its next ray, path or pixel.
  __device__ void attend(const Pass& pass, unsigned* next_job) {
    Shadow shadow;
    if (!is_tracing_ && goes_on_)
      goes_on_ = path_.bounce<is_textured>(pass.scene, pass.rules, traversal_.hit(), shadow);
    const bool has_ended = !is_tracing_ && !goes_on_ && !shadow.matters();
    if (has_ended && has_pixel_) {
      sum_ += path_.radiance();
      has_pixel_ = ++sample_ < pass.samples;
      if (!has_pixel_) pass.record(pixel_, sum_);
    }
    claim_pixel(pass, next_job);
    if (has_ended && has_pixel_) {
      path_ = pass.start_path(pixel_, sample_);
      goes_on_ = true;
    }
    if (is_tracing_ || !has_pixel_) return;
    traversal_ = WideTraversal(shadow.matters() ? shadow.ray : path_.ray(), shadow.matters() ? shadow.reach : kFar,
                               shadow.matters());
    unless_blocked_ = shadow.light;
    is_tracing_ = true;
  }

  /// Advances the traversal by one node. When a shadow ray ends, the path's next ray starts at once.
  __device__ void trace(const SceneView& scene, WideTraversal::Stack& stack) {
    const auto stops = [&](const Shape& shape, const Sight& sight) {
      return !is_textured || AlphaTest{&scene}(shape, sight);
    };
    if (is_tracing_)
      is_tracing_ = traversal_.step(scene.wide_bvh.nodes, scene.wide_bvh.shapes, stack, NoCount(), stops);
    if (is_tracing_ || !traversal_.any_will_do()) return;
    if (traversal_.hit().shape == kNoShape) path_.add_light(unless_blocked_);
    traversal_ = WideTraversal(path_.ray(), kFar, false);
    is_tracing_ = goes_on_;
  }

  [[nodiscard]] __device__ bool is_tracing() const { return is_tracing_; }
  [[nodiscard]] __device__ bool is_retired() const { return is_retired_; }

 private:
  __device__ void claim_pixel(const Pass& pass, unsigned* next_job) {
    const bool needs_pixel = !has_pixel_ && !is_retired_;
    const unsigned asking = lanes_where(needs_pixel);
    if (asking == 0) return;
    const unsigned job = claim_job(asking, next_job);
    if (!needs_pixel) return;
    pixel_ = pass.pixel_of(job);
    is_retired_ = job >= pass.jobs();
    has_pixel_ = !is_retired_ && pass.contains(pixel_);
    sum_ = {};
    sample_ = 0;
  }

  Pixel pixel_;
  Vec3f sum_;
  int sample_ = 0;
  Path path_;
  Vec3f unless_blocked_;
  WideTraversal traversal_{{}, 0, false};
  bool has_pixel_ = false;
  bool goes_on_ = false;  // the path has a ray to trace, or a hit to shade
  bool is_tracing_ = false;
  bool is_retired_ = false;
};

template <bool is_textured>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor) trace_kernel(Pass pass, unsigned* next_job) {
  Lane<is_textured> lane;
  WideTraversal::Stack stack;
  // Lanes with no pixels left stay in the loop, so that the whole warp takes part in each vote and reconverges there.
  while (lanes_where(lane.is_retired()) != kAllLanes) {
    lane.attend(pass, next_job);
    do {
      lane.trace(pass.scene, stack);
    } while (__popc(lanes_where(lane.is_tracing())) > kFewTracing);
  }
}

}  // namespace

void trace_tuned(Device device, const Pass& pass, unsigned* next_job) {
  const auto kernel = pass.scene.is_textured ? trace_kernel<true> : trace_kernel<false>;
  const auto resident = static_cast<unsigned>(resident_blocks(device, kernel, kThreads));
  const unsigned blocks = std::min(resident, divide_up<unsigned>(pass.jobs(), kThreads));
  fill_bytes(device, next_job, 0, sizeof(*next_job));
  launch("trace", [&] { kernel<<<blocks, kThreads>>>(pass, next_job); });
}

}  // namespace kernelscope::raytracer
