// Closest hits of stored rays, a thread for each. The blocks are small, since a block holds its registers until its
// slowest ray has ended.
#include "kernels/raytracer/probe.h"
#include "kernels/raytracer/warp_traversal.cuh"

namespace kernelscope::raytracer {
namespace {

constexpr unsigned kCastThreads = 128;

__global__ void __launch_bounds__(kCastThreads)
    cast_kernel(WideBvhView bvh, const Ray* rays, std::size_t count, Hit* hits) {
  const std::size_t index = (std::size_t{blockIdx.x} * kCastThreads) + threadIdx.x;
  // Threads past the end repeat the last ray, so that the whole warp takes part in each vote.
  const Ray ray = rays[min(index, count - 1)];
  WideTraversal traversal(Sight(ray), bvh.listed.closest(ray, kFar, NoCount(), AllOpaque()), false);
  WideTraversal::Stack stack;
  if (bvh.nodes != nullptr) traverse_together(traversal, bvh, stack, AllOpaque(), 0);
  if (index < count) hits[index] = traversal.hit();
}

}  // namespace

void cast_tuned(const WideBvhView& bvh, std::span<const Ray> rays, Hit* hits) {
  if (rays.empty()) return;
  const auto blocks = static_cast<unsigned>(divide_up<std::size_t>(rays.size(), kCastThreads));
  launch("cast rays", [&] { cast_kernel<<<blocks, kCastThreads>>>(bvh, rays.data(), rays.size(), hits); });
}

}  // namespace kernelscope::raytracer
