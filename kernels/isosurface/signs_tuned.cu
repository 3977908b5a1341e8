// The first pass of tuned marching cubes. It reads the field once and keeps one bit per sample, which says whether the
// sample is inside the surface. The later passes work on those bits, which take 1/32 of the memory, and read the values
// again only at the surface. The simple kernel instead reads the values around every sample.
//
// A warp handles 256 consecutive samples of a row, and a block is eight independent warps. Each lane starts eight
// coalesced loads into registers before it uses any. A warp vote (ballot) then packs each 32 comparisons into one word.
// No shared memory is needed. The kernel is memory-bound.
#include "kernels/isosurface/classifiers.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::isosurface {
namespace {

constexpr int kThreads = 256;
constexpr int kWarpsInBlock = kThreads / kWarpSize;
constexpr int kWarpWords = 8;

/// A warp has a part of one row.
__global__ void __launch_bounds__(kThreads) signs_kernel(Field field, float iso, Vec3i parts, std::uint32_t* signs) {
  const std::size_t warp = (std::size_t{blockIdx.x} * kWarpsInBlock) + (threadIdx.x / kWarpSize);
  if (warp >= count_of(parts)) return;
  const int lane = static_cast<int>(threadIdx.x % kWarpSize);
  const Vec3i part = point_in(parts, warp);
  const int first_word = part.x * kWarpWords;
  float values[kWarpWords];
#pragma unroll
  for (int word = 0; word < kWarpWords; ++word) {
    values[word] = field.at({min(((first_word + word) * kWordBits) + lane, field.extent.x - 1), part.y, part.z});
  }
  std::uint32_t own = 0;
#pragma unroll
  for (int word = 0; word < kWarpWords; ++word) {
    const std::uint32_t votes = __ballot_sync(kAllLanes, values[word] > iso);
    if (lane == word) own = votes;
  }
  const Vec3i words = word_extent(field.extent);
  if (lane < kWarpWords && first_word + lane < words.x)
    signs[index_in(words, {first_word + lane, part.y, part.z})] = own;
}

}  // namespace

void find_signs_tuned(Field field, float iso, std::uint32_t* signs) {
  const Vec3i parts{divide_up(word_extent(field.extent).x, kWarpWords), field.extent.y, field.extent.z};
  launch("signs", [&] {
    signs_kernel<<<divide_up<std::size_t>(count_of(parts), kWarpsInBlock), kThreads>>>(field, iso, parts, signs);
  });
}

}  // namespace kernelscope::isosurface
