// The tuned box blur for a radius above 16. A block moves down a strip of the image one row at a time. Each thread
// produces four adjacent pixels of the row, and keeps the sums of their four square windows in registers.
//
// When a window moves down, one row enters it and one leaves. Each thread computes that change for its own columns, and
// the block takes a prefix sum of the changes, using warp shuffles and shared memory. The change of a whole window is
// then the difference of two prefix sums. So a pixel costs the same at any radius, whereas the simple kernel reads 2r +
// 1 values for it in each of two passes.
//
// Up to radius 127 the change of half a window fits 16 bits, so two channels are packed into one word, which halves the
// shuffles and the shared-memory traffic. Above radius 63, an extra kernel first sums groups of 16 rows, so that the
// first window of each strip stays cheap to compute.
//
// The kernel is memory-bound: a row is read when it enters the window, when it leaves, and to start nearby strips.
#include <algorithm>

#include "kernels/box/means.cuh"
#include "kernels/box/row_sums.cuh"

namespace kernelscope {
namespace {

constexpr int kSectorPixels = 8;
/// Up to this radius, the change of a window from one row to the next, at most ±255 (2r + 1), fits 16 bits.
constexpr int kMaxSmallRadius = 63;
/// Up to this, the changes of its left and its right half do.
constexpr int kMaxPackedRadius = 127;
constexpr int kMinWideRadius = 24;
constexpr int kGroupRows = 16;
constexpr int kGroupThreads = 64;

using Wide = Words<4>;    // a channel a word
using Packed = Words<2>;  // red and blue, green and alpha

/// Each column's sums over groups of rows.
struct Groups {
  struct alignas(sizeof(uint4)) Sums {
    Packed of_column[kColumns];
  };

  [[nodiscard]] __device__ int first_row(int group) const { return origin + (group * kGroupRows); }
  [[nodiscard]] __device__ Sums& at(int group, const Columns& columns) const {
    return sums[(group * across) + columns.index()];
  }

  Sums* sums;
  int across;
  int origin;
};

struct Tiling {
  int radius;
  int margin;     // columns that a block reads on each side of those that it writes
  int columns;    // that a block writes
  int rows;       // of a strip
  Groups groups;  // only for a radius that is not small
};

/// `Sign` is 1 or -1. A dot product of bytes picks a channel and adds it in one instruction.
template <int Sign>
__device__ void add_pixel(Wide& sums, unsigned pixel) {
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
    const unsigned picker = unsigned{static_cast<std::uint8_t>(Sign)} << (8 * channel);
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sums.at[channel]) : "r"(pixel), "r"(picker));
  }
}

template <int Sign>
__device__ void add_pixel(Packed& sums, unsigned pixel) {
  const Packed channels{{pixel & 0x00FF00FFU, __byte_perm(pixel, 0, 0x4341)}};
  sums = Sign > 0 ? sums + channels : sums - channels;
}

__device__ void add_change(Wide& square, const Wide& change) { square = square + change; }

__device__ void add_change(Wide& square, const Packed& change) {
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    square.at[i] = __dp2a_lo(static_cast<int>(change.at[i]), 1, static_cast<int>(square.at[i]));
    // A negative lower half has borrowed from the upper one.
    square.at[i + 2] += static_cast<int>(change.at[i] + 0x8000U) >> 16;
  }
}

template <typename Sums>
__device__ void add_row(Sums (&sums)[kColumns], const Words<kColumns>& pixels) {
#pragma unroll
  for (int i = 0; i < kColumns; ++i) add_pixel<1>(sums[i], pixels.at[i]);
}

/// Sums the rows of a strip's first window. They are read in an order that makes all the strips that need a row read it
/// at about the same time, so only one of them waits for memory and the cache serves the others.
__device__ void add_first_rows(Wide (&squares)[kColumns], const Columns& columns, int top, const Tiling& tiling) {
  int row = 0;
  int lap = 0;
#pragma unroll 8
  for (int count = 0; count <= 2 * tiling.radius; ++count) {
    add_row(squares, columns.load(top - tiling.radius + row));
    row = row + tiling.rows <= 2 * tiling.radius ? row + tiling.rows : ++lap;
  }
}

__global__ void __launch_bounds__(kGroupThreads) sum_groups_kernel(ImageView<const Rgba8> in, Groups groups) {
  const int x = static_cast<int>((blockIdx.x * kGroupThreads) + threadIdx.x) * kColumns;
  if (x >= in.width) return;
  const Columns columns(in, x);
  const int group = static_cast<int>(blockIdx.y);
  Groups::Sums sums{};
#pragma unroll 16
  for (int row = 0; row < kGroupRows; ++row) add_row(sums.of_column, columns.load(groups.first_row(group) + row));
  groups.at(group, columns) = sums;
}

/// Sums the first window for a large radius, taking most of its rows from the precomputed sums of 16-row groups.
__device__ void add_first_groups(Wide (&squares)[kColumns], const Columns& columns, int top, const Tiling& tiling) {
  const Groups& groups = tiling.groups;
  const int first = divide_up(top - tiling.radius - groups.origin, kGroupRows);
  const int end = (top + tiling.radius + 1 - groups.origin) / kGroupRows;
#pragma unroll 4
  for (int group = first; group < end; ++group) {
    const Groups::Sums sums = groups.at(group, columns);
#pragma unroll
    for (int i = 0; i < kColumns; ++i) add_change(squares[i], sums.of_column[i]);
  }
  const int above = groups.first_row(first) - (top - tiling.radius);
  const int skipped = (end - first) * kGroupRows;
#pragma unroll 8
  for (int row = 0; row <= (2 * tiling.radius) - skipped; ++row)
    add_row(squares, columns.load(top - tiling.radius + row + (row < above ? 0 : skipped)));
}

template <typename Change, typename Mean>
__global__ void __launch_bounds__(kMaxThreads, 2) box_kernel(FilterJob<Rgba8> job, Tiling tiling, Mean mean) {
  const int radius = tiling.radius;
  const int column = static_cast<int>(threadIdx.x) * kColumns;
  const int x = (static_cast<int>(blockIdx.x) * tiling.columns) - tiling.margin + column;
  const int top = job.first_row + (static_cast<int>(blockIdx.y) * tiling.rows);
  const int bottom = min(top + tiling.rows, job.end_row);
  const bool writes = column >= tiling.margin && column < tiling.margin + tiling.columns && x < job.in.width;
  const Columns columns(job.in, x);

  Wide squares[kColumns] = {};
  if constexpr (Mean::kIsSmall) {
    add_first_rows(squares, columns, top, tiling);
  } else {
    add_first_groups(squares, columns, top, tiling);
  }
  Words<kColumns> entering = columns.load(top + radius + 1);
  Words<kColumns> leaving = columns.load(top - radius);
  columns.repeat_border(squares);
  const unsigned half = Mean::kIsSmall ? 0 : 2 * radius * (radius + 1);
  sum_along_row(squares, radius, writes, [&](int i, const Wide& before, const Wide& /*own*/, const Wide& last) {
    squares[i] = last - before + Wide{{half, half, half, half}};
  });

  for (int y = top;; ++y) {
    if (writes) {
      *reinterpret_cast<uint4*>(&job.out.at(x, y)) = {mean(squares[0]), mean(squares[1]), mean(squares[2]),
                                                      mean(squares[3])};
    }
    if (y + 1 == bottom) break;
    Change changes[kColumns] = {};
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      add_pixel<1>(changes[i], entering.at[i]);
      add_pixel<-1>(changes[i], leaving.at[i]);
    }
    entering = columns.load(y + radius + 2);
    leaving = columns.load(y - radius + 1);
    columns.repeat_border(changes);
    sum_along_row(changes, radius, writes, [&](int i, const Change& before, const Change& own, const Change& last) {
      constexpr bool kTakesHalves = std::is_same_v<Change, Packed> && !Mean::kIsSmall;
      if (kTakesHalves) add_change(squares[i], own - before);
      add_change(squares[i], last - (kTakesHalves ? own : before));
    });
  }
}

template <typename Change, typename Mean>
void launch_box(const FilterJob<Rgba8>& job, int radius, int max_threads, Mean mean, Groups groups = {}) {
  Tiling tiling{.radius = radius, .margin = round_up(radius + 1, kSectorPixels), .groups = groups};
  const int across = divide_up(job.in.width, (kColumns * max_threads) - (2 * tiling.margin));
  tiling.columns = round_up(divide_up(job.in.width, across), kSectorPixels);
  const int threads = round_up((tiling.columns + (2 * tiling.margin)) / kColumns, kWarpSize);
  const std::size_t shared_bytes = sizeof(Wide) * kColumns * threads;

  // Starting a strip means reading many rows, so there are only as many strips as the GPU can run at once.
  const auto kernel = box_kernel<Change, Mean>;
  const int strips = std::max(resident_blocks(job.device, kernel, threads, shared_bytes) / across, 1);
  tiling.rows = divide_up(job.rows(), strips);
  launch("box", [&] {
    kernel<<<dim3(across, divide_up(job.rows(), tiling.rows)), threads, shared_bytes>>>(job, tiling, mean);
  });
}

Groups sum_groups(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch) {
  const int across = divide_up(job.in.width, kColumns);
  const int count = (job.rows() + (2 * radius)) / kGroupRows;
  scratch.grow_to(job.device, Size{across, count}.area() * sizeof(Groups::Sums) / sizeof(ChannelSums));
  const Groups groups{reinterpret_cast<Groups::Sums*>(scratch.data()), across, job.first_row - radius};
  launch("box row groups",
         [&] { sum_groups_kernel<<<dim3(divide_up(across, kGroupThreads), count), kGroupThreads>>>(job.in, groups); });
  return groups;
}

}  // namespace

void box_blur_tuned(const FilterJob<Rgba8>& job, int radius, Buffer<ChannelSums>& scratch) {
  if (box_blur_banded(job, radius)) return;
  // Narrow blocks wait less at their barriers, but wide blocks spend a smaller fraction of their work on the halo.
  if (radius <= kMaxSmallRadius) {
    launch_box<Packed>(job, radius, kMaxThreads / (radius < kMinWideRadius ? 4 : 2), SmallMean(radius));
    return;
  }
  const auto launch_large = radius <= kMaxPackedRadius ? launch_box<Packed, LargeMean> : launch_box<Wide, LargeMean>;
  launch_large(job, radius, kMaxThreads, {LargeDivisor(radius)}, sum_groups(job, radius, scratch));
}

}  // namespace kernelscope
