// A short blur of both axes in one kernel, on the tensor cores.
//
// Blurring a line of pixels is multiplying it by a matrix whose rows hold the weights, each row one place further to
// the right. Such a matrix is called banded. It wastes multiplications on the zeros beside the band, but tensor cores
// multiply many times faster than the ordinary units do, and the image is read and written only once.
//
// A warp owns a strip 16 pixels wide, and moves down it a tile of 16 rows at a time. It blurs each tile along its rows,
// which takes the tiles to the left and right as well, and keeps the last few results in registers. From those it blurs
// one tile down its columns, and writes it. A block is a few strips side by side, and the strips are cut into parts
// from top to bottom to make enough blocks. Warps never communicate: each reads for itself all the tiles that it needs.
//
// In both products the left factor holds the weights and the right factor holds pixels; matrix_multiply.cuh says which
// lane has which elements. In the first, each row of the image is a column of the right factor, so the result is
// transposed. That leaves each sum in just the lane where the second product needs it, and the second transposes it
// back. So the pixels need no shared memory, no shuffle and no barrier.
//
// The tensor cores and memory bandwidth bound the kernel about equally.
#pragma once

#include <algorithm>

#include "kernels/filter/columns.cuh"
#include "kernels/filter/filter_job.h"
#include "kernels/filter/matrix_multiply.cuh"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::banded {

inline constexpr int kTileSide = 16;
inline constexpr int kWarps = 4;
inline constexpr int kChannels = 4;

using Pixels = Words<kColumns>;

__device__ inline int lane() { return static_cast<int>(threadIdx.x) % kWarpSize; }

/// Returns which of a tile's 16 pixels a row or column of a matrix stands for. The tensor cores give a lane numbers 2i,
/// 2i + 1, 2i + 8 and 2i + 9. Any order will do if the weights are in the same order, so these stand for four adjacent
/// pixels, which the lane can load or store at once.
__device__ inline int pixel_of(int index) { return (index % 8 / 2 * 4) + (index / 8 * 2) + (index % 2); }

/// A lane holds weights in two rows of the banded matrix, which `lower` (0 or 1) chooses between. In each row it has
/// those of four adjacent pixels of each tile. Returns how far pixel `i` of those in `tile` lies from the pixel that
/// the row computes, which is in tile 0.
__device__ inline int distance_in_band(int lower, int tile, int i) {
  return (tile * kTileSide) + (lane() % 4 * kColumns) + i - pixel_of((lane() / 4) + (8 * lower));
}

/// A warp's strip. `Blur` does the arithmetic, and has these members:
///
/// - `kTiles` is how many tiles in a line the band covers, an odd number.
/// - `across()` blurs one channel of 8 rows. For each 8 of the 16 columns, it returns a word of a right factor.
/// - `down` holds the weights for the second product, as a left factor for each tile.
/// - `pixel()` makes a pixel from the four channels' sums, which are of the type `Sum`.
/// - `kBlocksPerMultiprocessor` is how many blocks must fit on a multiprocessor, which limits a thread's registers.
template <typename Blur>
class Strip {
 public:
  static constexpr int kTiles = Blur::kTiles;
  /// How far the blur reaches beyond a tile.
  static constexpr int kMargin = kTiles / 2 * kTileSide;

  /// Two rows of a lane's pixels, in a tile and those on both sides of it.
  struct Rows {
    Pixels pixels[2][kTiles];
  };

  /// `x` is the strip's first column.
  __device__ Strip(const FilterJob<Rgba8>& job, int x)
      : job_(job),
        x_(x + (lane() % 4 * kColumns)),
        row_(pixel_of(lane() / 4)),
        is_near_border_(x < kMargin || x + kTileSide + kMargin > job.in.width) {}

  [[nodiscard]] __device__ Rows load(int y) const {
    Rows rows;
#pragma unroll
    for (int i = 0; i < 2 * kTiles; ++i) rows.pixels[i % 2][i / 2] = columns(i / 2).load(y + row_ + (2 * (i % 2)));
    return rows;
  }

  /// Asks for a tile to be brought into the L2 cache, which takes no registers. Each lane asks for half a row.
  __device__ void prefetch(int y) const {
    const int x = (x_ / kTileSide * kTileSide) + (lane() % 2 * kTileSide / 2);
    asm volatile("prefetch.global.L2 [%0];" : : "l"(&job_.in.clamped(x, y + (lane() / 2))));
  }

  /// Blurs a tile along its rows. The result becomes the newest of those kept, and the oldest is dropped.
  __device__ void blur_across(const Blur& blur, Rows rows) {
    if (is_near_border_) {
#pragma unroll
      for (int i = 0; i < 2 * kTiles; ++i) columns(i / 2).repeat_border(rows.pixels[i % 2][i / 2].at);
    }
#pragma unroll
    for (int i = 0; i < (kTiles - 1) * kChannels * 2; ++i) {
      const int tile = i / (kChannels * 2);
      kept_[tile][i / 2 % kChannels][i % 2] = kept_[tile + 1][i / 2 % kChannels][i % 2];
    }
#pragma unroll
    for (int i = 0; i < 2 * kChannels; ++i) {
      const Words<2> halves = blur.across(rows.pixels[i / kChannels], i % kChannels);
#pragma unroll
      for (int side = 0; side < 2; ++side)
        kept_[kTiles - 1][i % kChannels][side].words[i / kChannels] = halves.at[side];
    }
  }

  /// Blurs the kept tiles down their columns, and writes the middle one to the rows from `y` that lie before `end`.
  __device__ void blur_down(const Blur& blur, int y, int end) const {
    Pixels rows[2];
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      Product<typename Blur::Sum> sums[kChannels] = {};
#pragma unroll
      for (int i = 0; i < kTiles * kChannels; ++i)
        multiply_add(blur.down[i / kChannels], kept_[i / kChannels][i % kChannels][side], sums[i % kChannels]);
#pragma unroll
      for (int i = 0; i < 4; ++i)
        rows[i / 2].at[(2 * side) + (i % 2)] =
            blur.pixel({sums[0].values[i], sums[1].values[i], sums[2].values[i], sums[3].values[i]});
    }
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (const int row = y + row_ + (2 * i); row < end && x_ < job_.in.width)
        reinterpret_cast<uint4&>(job_.out.at(x_, row)) = std::bit_cast<uint4>(rows[i]);
    }
  }

 private:
  [[nodiscard]] __device__ Columns columns(int tile) const { return {job_.in, x_ - kMargin + (tile * kTileSide)}; }

  const FilterJob<Rgba8>& job_;
  int x_;    // of this lane's four pixels
  int row_;  // in a tile, of the first of this lane's two rows; the other is two below
  bool is_near_border_;
  /// The last tiles that were blurred along their rows, oldest first. A right factor has 8 columns, so a tile takes
  /// two.
  RightFactor kept_[kTiles][kChannels][2] = {};
};

template <typename Blur, typename Setting>
__global__ void __launch_bounds__(kWarps* kWarpSize, Blur::kBlocksPerMultiprocessor)
    blur_kernel(const KS_GRID_CONSTANT FilterJob<Rgba8> job, int rows, Setting setting) {
  constexpr int kMargin = Strip<Blur>::kMargin;
  // The loop loads one tile ahead into registers. A wider band takes so long over each tile that this hides the wait
  // for memory, but the narrowest must also prefetch.
  constexpr int kTilesPrefetched = Blur::kTiles == 3 ? 3 : 0;
  const int x = static_cast<int>((blockIdx.x * kWarps) + (threadIdx.x / kWarpSize)) * kTileSide;
  if (x >= job.in.width) return;
  const int top = job.first_row + (static_cast<int>(blockIdx.y) * rows);
  const int end = min(top + rows, job.end_row);
  Strip<Blur> strip(job, x);
  auto next = strip.load(top - kMargin);
#pragma unroll
  for (int ahead = 1; ahead < kTilesPrefetched; ++ahead) strip.prefetch(top - kMargin + (ahead * kTileSide));
  const Blur blur(setting);
  // Unrolled, the kept tiles are moved from register to register less often.
#pragma unroll 2
  for (int y = top - kMargin; y < end + kMargin; y += kTileSide) {
    if (const int ahead = y + (kTilesPrefetched * kTileSide); kTilesPrefetched > 0 && ahead < end + kMargin)
      strip.prefetch(ahead);
    const auto loaded = next;
    if (y + kTileSide < end + kMargin) next = strip.load(y + kTileSide);
    strip.blur_across(blur, loaded);
    if (y - kMargin >= top) strip.blur_down(blur, y - kMargin, end);
  }
}

/// Each thread makes its Blur from `setting`. Returns false, and does nothing, if the GPU has no tensor cores.
template <typename Blur, typename Setting>
bool blur(const char* name, const FilterJob<Rgba8>& job, Setting setting) {
  const auto kernel = blur_kernel<Blur, Setting>;
  if (!has_matrix_multiply(kernel)) return false;
  // Each part of a strip reads extra tiles above and below, so the strips are cut into only as many parts as the GPU
  // can run at once.
  const int across = divide_up(job.in.width, kWarps * kTileSide);
  const int parts = std::max(Blur::kBlocksPerMultiprocessor * job.device.info().multiprocessors / across, 1);
  const int rows = round_up(divide_up(job.rows(), parts), kTileSide);
  const dim3 blocks(across, divide_up(job.rows(), rows));
  launch(name, [&] { kernel<<<blocks, kWarps * kWarpSize>>>(job, rows, setting); });
  return true;
}

}  // namespace kernelscope::banded
