// The tuned Sobel filter. The simple kernel makes eight one-byte loads for each pixel. Here a thread filters a patch 16
// pixels wide and 2 or 4 rows high, with one 16-byte load and store per row. It starts loading the whole patch and its
// one-pixel halo into registers before it uses any of it, which hides the latency. The threads of a block lie side by
// side, so each warp's accesses are coalesced. There is no shared memory.
//
// With only one byte per pixel, ordinary arithmetic would take longer than the memory traffic, so the kernel works on
// two pixels at once in half precision (half2). The half values with bit patterns 0 to 2047 are evenly spaced, so a
// byte can be used as a half without conversion, and every sum is exact. The kernel is then memory-bound.
#include "kernels/filter/half_pair.cuh"
#include "kernels/runtime/warp.cuh"
#include "kernels/sobel/sobel_math.h"

namespace kernelscope {
namespace {

constexpr int kThreads = 128;
constexpr int kWords = 4;  // of four pixels each
constexpr int kPixels = 4 * kWords;
constexpr int kPairs = 2 * kWords;

// Selectors for __byte_perm: a digit for each byte of the result, the last digit for the first byte.
constexpr unsigned kEvenBytes = 0x4240;
constexpr unsigned kOddBytes = 0x4341;
constexpr unsigned kHighThenLow = 0x5432;
constexpr unsigned kInterleave = 0x6240;

struct Row {
  unsigned words[kWords];
  unsigned left, right;  // the pixel on each side
};

__device__ Row load_row(ImageView<const Grey8> image, int x, int y) {
  const Grey8* row = image.clamped_row(y);
  const uint4 words = __ldg(reinterpret_cast<const uint4*>(row + x));
  return {
      {words.x, words.y, words.z, words.w}, __ldg(row + max(x - 1, 0)), __ldg(row + min(x + kPixels, image.width - 1))};
}

/// Only the thread's first `pixels` pixels are inside the image. This sets the rest to the border pixel, `row.right`.
__device__ void repeat_border(Row& row, int pixels) {
#pragma unroll
  for (int word = 0; word < kWords; ++word) {
    const unsigned past_the_end = __funnelshift_lc(0, ~0U, 8 * max(pixels - (4 * word), 0));
    row.words[word] = (row.words[word] & ~past_the_end) | (__byte_perm(row.right, 0, 0) & past_the_end);
  }
}

/// The filter's first half, along a row. Pairs 0 and 1 are the even and the odd pixels of word 0, and so on.
struct AlongRow {
  half2 sums[kPairs];    // left + 2 center + right
  half2 slopes[kPairs];  // right - left
};

__device__ half2 one_two_one(half2 first, half2 middle, half2 last) {
  return __hfma2(middle, __float2half2_rn(2), first + last);
}

__device__ AlongRow filter_along(const Row& row) {
  AlongRow along;
#pragma unroll
  for (int word = 0; word < kWords; ++word) {
    const unsigned even = __byte_perm(row.words[word], 0, kEvenBytes);
    const unsigned odd = __byte_perm(row.words[word], 0, kOddBytes);
    const unsigned odd_before = word > 0 ? __byte_perm(row.words[word - 1], 0, kOddBytes) : row.left << 16U;
    const unsigned even_after = word + 1 < kWords ? __byte_perm(row.words[word + 1], 0, kEvenBytes) : row.right;
    const half2 pairs[] = {pair_of(__byte_perm(odd_before, odd, kHighThenLow)), pair_of(even), pair_of(odd),
                           pair_of(__byte_perm(even, even_after, kHighThenLow))};
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      along.sums[(2 * word) + i] = one_two_one(pairs[i], pairs[i + 1], pairs[i + 2]);
      along.slopes[(2 * word) + i] = pairs[i + 2] - pairs[i];
    }
  }
  return along;
}

template <bool IsUnscaled>
__device__ unsigned levels_of(half2 gradients, const EdgeLevels& levels) {
  if constexpr (IsUnscaled) {
    const unsigned is_kept = __hge2_mask(gradients, __half2half2(__ushort_as_half(levels.cutoff())));
    return bits_of(__hmin2(gradients, __half2half2(__ushort_as_half(255)))) & is_kept;
  } else {
    const unsigned bits = bits_of(gradients);
    return levels.clipped(levels.scaled(bits & 0xFFFFU)) | (levels.clipped(levels.scaled(bits >> 16U)) << 16U);
  }
}

template <bool IsUnscaled, int Rows>
__global__ void __launch_bounds__(kThreads) sobel_kernel(FilterJob<Grey8> job, EdgeLevels levels) {
  const int x = static_cast<int>((blockIdx.x * kThreads) + threadIdx.x) * kPixels;
  const int top = job.first_row + static_cast<int>(blockIdx.y * Rows);
  if (x >= job.in.width) return;

  Row rows[Rows + 2];
#pragma unroll
  for (int i = 0; i < Rows + 2; ++i) rows[i] = load_row(job.in, x, top + i - 1);
  if (x + kPixels > job.in.width) {
#pragma unroll
    for (Row& row : rows) repeat_border(row, job.in.width - x);
  }

  AlongRow above = filter_along(rows[0]);
  AlongRow middle = filter_along(rows[1]);
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    const AlongRow below = filter_along(rows[i + 2]);
    const auto pair = [&](int at) {
      const half2 gx = one_two_one(above.slopes[at], middle.slopes[at], below.slopes[at]);
      return levels_of<IsUnscaled>(__habs2(gx) + __habs2(below.sums[at] - above.sums[at]), levels);
    };
    const auto word = [&](int at) { return __byte_perm(pair(2 * at), pair((2 * at) + 1), kInterleave); };
    const uint4 result{word(0), word(1), word(2), word(3)};
    if (top + i < job.end_row) *reinterpret_cast<uint4*>(&job.out.at(x, top + i)) = result;
    above = middle;
    middle = below;
  }
}

template <int Rows>
void launch_sobel(const FilterJob<Grey8>& job, const EdgeLevels& levels) {
  const dim3 blocks(divide_up(job.in.width, kThreads * kPixels), divide_up(job.rows(), Rows));
  const auto kernel = levels.is_unscaled() ? sobel_kernel<true, Rows> : sobel_kernel<false, Rows>;
  launch("sobel", [&] { kernel<<<blocks, kThreads>>>(job, levels); });
}

}  // namespace

void detect_edges_tuned(const FilterJob<Grey8>& job, const EdgeLevels& levels) {
  // A taller patch reads less of its halo twice. But an image too small to fill the GPU is done when one thread is.
  constexpr std::size_t kFewPixelsInMultiprocessor = 32'768;
  const bool is_small = job.pixel_count() < kFewPixelsInMultiprocessor * job.device.info().multiprocessors;
  is_small ? launch_sobel<2>(job, levels) : launch_sobel<4>(job, levels);
}

}  // namespace kernelscope
