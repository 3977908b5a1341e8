// The tuned path tracer: persistent warps that regenerate their paths.
//
// Paths differ widely in length: one leaves for the sky at once, its neighbour rattles round in glass. In the simple
// kernel a warp waits for its longest path, sample after sample. Here the loop is over bounces instead, and a lane
// whose path has ended starts its next sample, or claims a new pixel from a global counter, before the next bounce.
// A pixel's samples stay in one lane and in order, so the result does not depend on who claimed what.
//
// The scene fits in cache, so memory is not the bound. What remains is divergence inside the BVH, where the lanes of a
// warp visit different numbers of nodes, and the latency of each dependent node fetch.
#include <algorithm>

#include "kernels/raytracer/pass.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/trace.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::raytracer {
namespace {

constexpr int kThreads = 128;
/// Holds the kernel to 64 registers. The spills cost less than 32 warps gain by hiding one another's fetches.
constexpr int kBlocksPerMultiprocessor = 8;

__device__ unsigned lanes_where(bool condition) { return __ballot_sync(kAllLanes, static_cast<int>(condition)); }

/// Gives consecutive jobs to the `asking` lanes with one atomic. The whole warp calls it.
__device__ unsigned claim_job(unsigned asking, unsigned* next_job) {
  const unsigned lane = threadIdx.x % kWarpSize;
  unsigned first = 0;
  if (lane == 0) first = atomicAdd(next_job, __popc(asking));
  return __shfl_sync(kAllLanes, first, 0) + __popc(asking & ((1U << lane) - 1));
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor) trace_kernel(Pass pass, unsigned* next_job) {
  Pixel pixel;
  Vec3f sum;
  Path path;
  int sample = 0;
  bool has_pixel = false;
  bool has_path = false;
  bool is_retired = false;

  // Retired lanes stay in the loop, so that the votes are the whole warp's and bring it together before each bounce.
  while (lanes_where(is_retired) != kAllLanes) {
    const bool needs_pixel = !has_pixel && !is_retired;
    const unsigned asking = lanes_where(needs_pixel);
    if (asking != 0) {
      const unsigned job = claim_job(asking, next_job);
      if (needs_pixel) {
        pixel = pass.pixel_of(job);
        is_retired = job >= pass.jobs();
        has_pixel = !is_retired && pass.contains(pixel);
        sum = {};
        sample = 0;
      }
    }
    if (has_pixel && !has_path) path = pass.start_path(pixel, sample);
    __syncwarp();

    has_path = has_pixel && path.advance(pass.scene, pass.max_bounces);
    if (has_pixel && !has_path) {
      sum += path.radiance();
      has_pixel = ++sample < pass.samples;
      if (!has_pixel) pass.record(pixel, sum);
    }
  }
}

}  // namespace

void trace_tuned(Device device, const Pass& pass, unsigned* next_job) {
  const TraceRange range("trace_tuned");
  const auto resident = static_cast<unsigned>(resident_blocks(device, trace_kernel, kThreads));
  const unsigned blocks = std::min(resident, divide_up<unsigned>(pass.jobs(), kThreads));
  fill_bytes(device, next_job, 0, sizeof(*next_job));
  trace_kernel<<<blocks, kThreads>>>(pass, next_job);
  check_launch("trace_tuned");
}

}  // namespace kernelscope::raytracer
