// A block walks down a strip of the image, and each thread keeps the sums of four neighbouring squares. From one row
// to the next, a square gains a row and loses one. A prefix sum of those changes across the block makes each square's
// change the difference of two entries, so a pixel costs the same at any radius. Changes are small, so up to radius 63
// two channels share a word, which halves the shuffles and the shared memory traffic.
// Memory bounds it: a row is read as it enters, as it leaves, and to start the strips near it.
#include <algorithm>

#include "kernels/box/box_math.h"
#include "kernels/box/row_sums.cuh"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr int kSectorPixels = 8;
/// A row's change, at most 255 (2r + 1) either way, then fits 16 bits.
constexpr int kMostPackedRadius = 63;
constexpr int kLeastWideRadius = 24;

using Wide = Words<4>;    // a channel a word
using Packed = Words<2>;  // red and blue, green and alpha

struct Tiling {
  int radius;
  int margin;   // columns that a block reads on each side of those that it writes
  int columns;  // that a block writes
  int rows;     // of a strip
};

/// A thread's columns of the input. Past an edge it loads the outermost four pixels, and the border is among them.
class Columns {
 public:
  __device__ Columns(ImageView<const Rgba8> image, int x)
      : top_(reinterpret_cast<const uint4*>(image.pixels) + (min(max(x, 0), image.width - 1) / kColumns)),
        stride_(row_stride<Rgba8>(image.width) / kColumns),
        last_row_(image.height - 1),
        border_(x < 0 ? 0 : (image.width - 1) % kColumns),
        inside_(x < 0 ? 0 : image.width - x) {}

  [[nodiscard]] __device__ Words<kColumns> load(int y) const {
    // The compiler would put off an __ldg() until after the barriers, which are where its wait can hide.
    const int offset = min(max(y, 0), last_row_) * stride_;
    const uint4 pixels = top_[offset];
    return {{pixels.x, pixels.y, pixels.z, pixels.w}};
  }

  template <typename Value>
  __device__ void repeat_border(Value (&values)[kColumns]) const {
    if (inside_ >= kColumns) return;
    Value repeated = values[0];
#pragma unroll
    for (int i = 1; i < kColumns; ++i) repeated = i == border_ ? values[i] : repeated;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) values[i] = i < inside_ ? values[i] : repeated;
  }

 private:
  const uint4* top_;
  int stride_;
  int last_row_;
  int border_;
  int inside_;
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

/// As BoxMean, in one instruction a channel. The floats whose bits are below 2²⁴ are evenly spaced, so a sum needs no
/// conversion, and the product rounds to a whole level. It is exact up to radius 90.
struct SmallMean {
  float reciprocal;

  __device__ unsigned operator()(const Wide& square) const {
    const auto level = [&](int channel) { return __float_as_uint(__uint_as_float(square.at[channel]) * reciprocal); };
    // Not by shifts: ptxas 13.0 folds a shift of these bits into the float product, wrongly.
    return __byte_perm(__byte_perm(level(0), level(1), 0x40), __byte_perm(level(2), level(3), 0x40), 0x5410);
  }
};

struct AnyMean {
  BoxMean mean;

  __device__ unsigned operator()(const Wide& square) const {
    return std::bit_cast<unsigned>(mean(ChannelSums{square.at[0], square.at[1], square.at[2], square.at[3]}));
  }
};

template <typename Change, typename Mean>
__global__ void __launch_bounds__(kMostThreads, 2) box_kernel(FilterJob<Rgba8> job, Tiling tiling, Mean mean) {
  const int radius = tiling.radius;
  const int column = static_cast<int>(threadIdx.x) * kColumns;
  const int x = (static_cast<int>(blockIdx.x) * tiling.columns) - tiling.margin + column;
  const int top = job.first_row + (static_cast<int>(blockIdx.y) * tiling.rows);
  const int bottom = min(top + tiling.rows, job.end_row);
  const bool writes = column >= tiling.margin && column < tiling.margin + tiling.columns && x < job.in.width;
  const Columns columns(job.in, x);

  // The rows of the first square, in an order that has all the strips that share a row read it at about the same
  // time. Only one of them then waits for memory; the cache serves the others.
  Wide squares[kColumns] = {};
  int row = 0;
  int lap = 0;
#pragma unroll 8
  for (int count = 0; count <= 2 * radius; ++count) {
    const Words<kColumns> pixels = columns.load(top - radius + row);
#pragma unroll
    for (int i = 0; i < kColumns; ++i) add_pixel<1>(squares[i], pixels.at[i]);
    row = row + tiling.rows <= 2 * radius ? row + tiling.rows : ++lap;
  }
  Words<kColumns> entering = columns.load(top + radius + 1);
  Words<kColumns> leaving = columns.load(top - radius);
  columns.repeat_border(squares);
  sum_along_row(squares, radius, writes);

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
    sum_along_row(changes, radius, writes);
#pragma unroll
    for (int i = 0; i < kColumns; ++i) add_change(squares[i], changes[i]);
  }
}

template <typename Change, typename Mean>
void launch(const FilterJob<Rgba8>& job, int radius, int most_threads, Mean mean) {
  Tiling tiling{.radius = radius, .margin = round_up(radius + 1, kSectorPixels)};
  const int across = divide_up(job.in.width, (kColumns * most_threads) - (2 * tiling.margin));
  tiling.columns = round_up(divide_up(job.in.width, across), kSectorPixels);
  const int threads = round_up((tiling.columns + (2 * tiling.margin)) / kColumns, kWarpSize);
  const std::size_t shared_bytes = sizeof(Wide) * kColumns * threads;

  // Starting a strip costs 2r + 1 rows, so there are only as many as fill the GPU once.
  const auto kernel = box_kernel<Change, Mean>;
  const int strips = std::max(resident_blocks(job.device, kernel, threads, shared_bytes) / across, 1);
  tiling.rows = divide_up(job.rows(), strips);
  kernel<<<dim3(across, divide_up(job.rows(), tiling.rows)), threads, shared_bytes>>>(job, tiling, mean);
  check_launch("box_kernel");
}

}  // namespace

void box_blur_tuned(const FilterJob<Rgba8>& job, int radius) {
  const TraceRange range("box_kernel");
  const int side = (2 * radius) + 1;
  // Narrow blocks wait less at their barriers; wide ones spend less on their margins.
  if (radius <= kMostPackedRadius) {
    launch<Packed>(job, radius, kMostThreads / (radius < kLeastWideRadius ? 4 : 2), SmallMean{1 / static_cast<float>(side * side)});
  } else {
    launch<Wide>(job, radius, kMostThreads, AnyMean{BoxMean(radius)});
  }
}

}  // namespace kernelscope
