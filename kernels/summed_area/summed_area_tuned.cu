// The tuned summed-area table. A block of eight warps handles a tile of 128 × 128 pixels. A warp has 16 rows of it, and
// each lane keeps four adjacent columns of those rows in registers. Shared memory passes sums between the warps.
//
// The first kernel computes each tile's column sums, row sums and total. In the second, a block adds up those sums for
// the tiles above it and to its left, and can then write its part of the table without waiting for other blocks. It
// keeps running sums down the columns, and takes a prefix sum along each row with warp shuffles.
//
// The simple kernel has only one thread per row or column, and writes the table, reads it back and writes it again.
// Here the table is written once and never read. The kernel is memory-bound, limited by that write.
#include "kernels/runtime/vector.h"
#include "kernels/runtime/warp.cuh"
#include "kernels/summed_area/summing.h"

namespace kernelscope {
namespace {

constexpr int kSide = 4 * kWarpSize;  // a lane has a word of four pixels from each row
constexpr int kWarps = 8;             // one above the other
constexpr int kRows = kSide / kWarps;
constexpr int kThreads = kWarps * kWarpSize;

/// The sums of four adjacent columns or rows. 32 bits are enough even for the sum of 128 full columns or rows.
using Quad = Vec4<unsigned>;

/// What the first kernel leaves for the second.
struct Summaries {
  Quad* columns;  // kWarpSize for each tile
  Quad* rows;
  unsigned* totals;
};

__device__ unsigned lane() { return threadIdx.x % kWarpSize; }
__device__ unsigned warp() { return threadIdx.x / kWarpSize; }
__device__ unsigned tile_at(unsigned x, unsigned y) { return (y * gridDim.x) + x; }
__device__ unsigned total_of(Quad quad) { return quad.x + quad.y + quad.z + quad.w; }

__device__ Quad plus_pixels(Quad sums, unsigned word) {
  return {__dp4a(word, 1U, sums.x), __dp4a(word, 1U << 8U, sums.y), __dp4a(word, 1U << 16U, sums.z),
          __dp4a(word, 1U << 24U, sums.w)};
}

/// The inclusive prefix sum of the warp's 128 values, four per lane.
__device__ Quad scan_quads(Quad quad) {
  const unsigned last = scan_warp(total_of(quad));
  return {last - quad.w - quad.z - quad.y, last - quad.w - quad.z, last - quad.w, last};
}

/// A thread's pixels. Values loaded for positions outside the image affect only sums outside it, which are not stored.
struct Patch {
  __device__ explicit Patch(ImageView<const Grey8> in)
      : x(static_cast<int>((blockIdx.x * kSide) + (4 * lane()))),
        top(static_cast<int>((blockIdx.y * kSide) + (warp() * kRows))) {
#pragma unroll
    for (int i = 0; i < kRows; ++i)
      words[i] = __ldg(reinterpret_cast<const unsigned*>(in.clamped_row(top + i) + (x < in.width ? x : 0)));
  }

  [[nodiscard]] __device__ Quad column_sums() const {
    Quad sums{};
#pragma unroll
    for (const unsigned word : words) sums = plus_pixels(sums, word);
    return sums;
  }

  int x;
  int top;
  unsigned words[kRows];
};

/// Adds up this lane's entries from the first `warps` warps.
__device__ Quad sum_over_warps(const Quad (&each)[kWarps][kWarpSize], unsigned warps = kWarps) {
  Quad sum{};
  for (unsigned i = 0; i < warps; ++i) sum += each[i][lane()];
  return sum;
}

__global__ void __launch_bounds__(kThreads) summarise_kernel(ImageView<const Grey8> in, Summaries summaries) {
  __shared__ Quad columns[kWarps][kWarpSize];
  const Patch patch(in);
  const unsigned tile = tile_at(blockIdx.x, blockIdx.y);
  unsigned own_row = 0;
#pragma unroll
  for (unsigned i = 0; i < kRows; ++i) {
    const unsigned row = sum_over_warp(__dp4a(patch.words[i], 0x01010101U, 0U));
    if (lane() == i) own_row = row;
  }
  if (lane() < kRows) reinterpret_cast<unsigned*>(summaries.rows)[(tile * kSide) + (warp() * kRows) + lane()] = own_row;
  columns[warp()][lane()] = patch.column_sums();
  __syncthreads();
  if (warp() != 0) return;
  const Quad sums = sum_over_warps(columns);
  summaries.columns[(tile * kWarpSize) + lane()] = sums;
  const unsigned total = sum_over_warp(total_of(sums));
  if (lane() == 0) summaries.totals[tile] = total;
}

template <typename Sum>
__global__ void __launch_bounds__(kThreads, 4)
    table_kernel(ImageView<const Grey8> in, Summaries summaries, ImageView<Sum> table) {
  __shared__ Quad own[kWarps][kWarpSize];
  __shared__ Quad above[kWarps][kWarpSize];
  __shared__ Quad left[kWarps][kWarpSize];
  __shared__ Sum corners[kWarps];
  const Patch patch(in);
  Quad columns{};
  Quad rows{};
  Sum corner = 0;
#pragma unroll 4
  for (unsigned y = warp(); y < blockIdx.y; y += kWarps) {
    columns += summaries.columns[(tile_at(blockIdx.x, y) * kWarpSize) + lane()];
    for (unsigned x = lane(); x < blockIdx.x; x += kWarpSize) corner += summaries.totals[tile_at(x, y)];
  }
#pragma unroll 4
  for (unsigned x = warp(); x < blockIdx.x; x += kWarps)
    rows += summaries.rows[(tile_at(x, blockIdx.y) * kWarpSize) + lane()];
  for (int distance = 1; distance < kWarpSize; distance *= 2) corner += __shfl_xor_sync(kAllLanes, corner, distance);
  own[warp()][lane()] = patch.column_sums();
  above[warp()][lane()] = columns;
  left[warp()][lane()] = rows;
  if (lane() == 0) corners[warp()] = corner;
  __syncthreads();

  columns = sum_over_warps(above) + sum_over_warps(own, warp());
  rows = scan_quads(sum_over_warps(left));
  corner = 0;
  for (const Sum each : corners) corner += each;
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
    const unsigned of_lane[] = {rows.x, rows.y, rows.z, rows.w};
    const Sum start = corner + __shfl_sync(kAllLanes, of_lane[i % 4], ((warp() * kRows) + i) / 4);
    columns = plus_pixels(columns, patch.words[i]);
    const Quad sums = scan_quads(columns);
    if (patch.x < in.width && patch.top + i < in.height) {
      reinterpret_cast<Vec4<Sum>&>(table.at(patch.x, patch.top + i)) = {start + sums.x, start + sums.y, start + sums.z,
                                                                        start + sums.w};
    }
  }
}

}  // namespace

template <typename Sum>
void sum_areas_tuned(Device device, ImageView<const Grey8> in, ImageView<Sum> table, Buffer<unsigned>& scratch) {
  const dim3 tiles(divide_up(in.width, kSide), divide_up(in.height, kSide));
  const std::size_t count = std::size_t{tiles.x} * tiles.y;
  scratch.grow_to(device, count * ((2 * kSide) + 1));
  auto* quads = reinterpret_cast<Quad*>(scratch.data());
  const Summaries summaries{quads, quads + (count * kWarpSize), scratch.data() + (count * 2 * kSide)};
  launch("tile sums", [&] { summarise_kernel<<<tiles, kThreads>>>(in, summaries); });
  launch("summed area", [&] { table_kernel<<<tiles, kThreads>>>(in, summaries, table); });
}

template void sum_areas_tuned(Device, ImageView<const Grey8>, ImageView<std::uint32_t>, Buffer<unsigned>&);
template void sum_areas_tuned(Device, ImageView<const Grey8>, ImageView<std::uint64_t>, Buffer<unsigned>&);

}  // namespace kernelscope
