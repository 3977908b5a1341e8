// The tuned Gaussian blur for a large sigma, and for derivatives. recursion.h explains the filter, whose state is
// modelled as two springs. A "kick" feeds one sample into that state. The filter runs forwards and backwards along each
// line (a column or a row).
//
// A recursive filter is serial, so the simple kernel has only one thread per channel of each line, too few for a GPU.
// But the filter is also linear: its state after a segment is the sum of what the segment's samples produce from a zero
// state, and what the incoming state decays to with no input. So each line can be cut into segments of 128 samples,
// with one thread for each channel of each segment.
//
// A block of 128 threads holds a tile in shared memory: one segment from each of 32 adjacent lines. A warp therefore
// covers the four channels of eight lines. A thread keeps its filter state, and a chunk of 32 samples at a time, in
// registers. Threads share the work of loading and storing the tile, so there is a barrier after the load and another
// before the store. In between, each thread touches only its own samples.
//
// Each axis takes two kernels. The first writes to global memory the state that each segment produces on its own. In
// the second, a thread combines those states from nearby segments to get its true starting state in each direction. It
// then filters its segment chunk by chunk, forwards and then backwards, and overwrites the samples with the results.
//
// The kernels are limited by instruction issue, at about 46 instructions per sample and axis for any sigma.
#include "kernels/filter/columns.cuh"
#include "kernels/gaussian/recursion.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kChunk = 32;  // samples that a thread holds in registers
constexpr int kChunks = 4;
constexpr int kSegment = kChunks * kChunk;
constexpr int kLines = 32;  // lines in a block's tile
constexpr int kThreads = kLines * kChannels;

// A byte b, reinterpreted as the bits of a float, has the value b × 2⁻¹⁴⁹ (a "tiny sample"), so it needs no conversion.
// After multiplying by kEnlargement, one level (a step of 1 in the byte) is worth kLevel. The filter state uses the
// same unit.
constexpr float kEnlargement = 0x1p100F;
constexpr float kLevel = 0x1p-49F;

enum class Axis : std::uint8_t { kDown, kAcross };
enum Direction : std::uint8_t { kForwards, kBack };

/// How the filter state decays over a fixed number of steps with no input.
struct Coast {
  Springs from_position;
  Springs from_speed;

  /// Returns the state after those steps. `kicks` is the state that their samples would produce from a zero state.
  [[nodiscard]] __device__ Springs operator()(const Springs& start, Springs kicks) const {
#pragma unroll
    for (int i = 0; i < kSprings; ++i) {
      kicks.position[i] += (from_position.position[i] * start.position[i]) + (from_speed.position[i] * start.speed[i]);
      kicks.speed[i] += (from_position.speed[i] * start.position[i]) + (from_speed.speed[i] * start.speed[i]);
    }
    return kicks;
  }
};

Springs after_coasting(const Recursion& recursion, double position, double speed, int steps) {
  SpringState<double> state{{position, position}, {speed, speed}};
  for (int step = 0; step < steps; ++step) recursion.kick(state, 0.0);
  const auto narrow = [](const auto& pair) {
    return std::array{static_cast<float>(pair[0]), static_cast<float>(pair[1])};
  };
  return {narrow(state.position), narrow(state.speed)};
}

Coast coast_over(const Recursion& recursion, int steps) {
  return {after_coasting(recursion, 1, 0, steps), after_coasting(recursion, 0, 1, steps)};
}

/// Constants computed on the host: the filter's coefficients, and how its state decays over a chunk or a segment. The
/// coefficients are scaled to give results from 0 to 1, because the GPU clamps to that range at no extra cost.
struct Tables {
  explicit Tables(const Recursion& levels)
      : recursion(levels), chunk(coast_over(levels, kChunk)), segment(coast_over(levels, kSegment)) {
    constexpr float kScale = 1 / (255 * kLevel);
    for (Springs* weights : {&recursion.behind, &recursion.ahead}) {
      for (float& weight : weights->position) weight *= kScale;
      for (float& weight : weights->speed) weight *= kScale;
    }
    recursion.own *= kScale;
    recursion.offset /= 255;
    recursion.alpha_offset /= 255;
    // The amplitude of a spring shrinks by the square root of its damping at each step.
    constexpr float kNegligible = 2e-5F;
    const float slowest = std::max(levels.damping[0], levels.damping[1]);
    reach = static_cast<int>(std::ceil(2 * std::log(kNegligible) / (kSegment * std::log(slowest))));
    for (int age = 0; age < kChunk; ++age) echoes[age] = after_coasting(levels, kEnlargement, kEnlargement, age);
  }

  Recursion recursion;
  Coast chunk;
  Coast segment;
  int reach;               // in segments; what lies farther adds under a hundredth of a level
  Springs echoes[kChunk];  // the impulse response: echoes[n] is the state n steps after a tiny sample of 1
};

/// The state that each segment produces from a zero state, for each channel of each line and in both directions. Two
/// extra entries, before the first segment and after the last, hold the state that the repeated border produces.
struct Summaries {
  Springs* springs;
  int lanes;  // channels of all the lines
  int segments;

  [[nodiscard]] __device__ Springs& at(int segment, Direction direction, int lane) const {
    const int slot = direction == kForwards ? segment + 1 : segments + segment + 1;
    return springs[(slot * lanes) + lane];
  }
};

/// A block's segments, in shared memory.
template <Axis Along>
class Tile {
 public:
  static constexpr bool kIsDown = Along == Axis::kDown;
  static constexpr int kWidth = kIsDown ? kLines : kSegment;
  static constexpr int kHeight = kIsDown ? kSegment : kLines;

  /// A barrier must come before any sample is read.
  __device__ Tile(ImageView<const Rgba8> image, Position index) : index_(index) {
    __shared__ uint4 memory[kHeight * kPitch / kColumns];
    memory_ = memory;
    const Columns columns(image, x());
    Words<kColumns> rows[kRounds];
#pragma unroll
    for (int i = 0; i < kRounds; ++i) rows[i] = columns.load(y(i));
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      columns.repeat_border(rows[i].at);
      quad(i) = std::bit_cast<uint4>(rows[i]);
    }
  }

  __device__ void store(ImageView<Rgba8> image) const {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      if (x() < image.width && y(i) < image.height) reinterpret_cast<uint4&>(image.at(x(), y(i))) = quad(i);
    }
  }

  [[nodiscard]] __device__ int segment() const { return kIsDown ? index_.y : index_.x; }
  [[nodiscard]] __device__ int lane() const { return ((kIsDown ? index_.x : index_.y) * kThreads) + threadIdx.x; }

  /// Returns sample `i` of the segment, for this thread's channel and line.
  [[nodiscard]] __device__ std::uint8_t& sample(int i) const {
    const int line = threadIdx.x / kChannels;
    const int first = kIsDown ? threadIdx.x : (line * kPitch * kChannels) + (threadIdx.x % kChannels);
    return reinterpret_cast<std::uint8_t*>(memory_)[first + (i * kChannels * (kIsDown ? kPitch : 1))];
  }
  [[nodiscard]] __device__ float tiny_sample(int i) const { return __uint_as_float(sample(i)); }

 private:
  static constexpr int kPitch = kIsDown ? kWidth : kWidth + kColumns;  // the padding avoids bank conflicts
  static constexpr int kQuads = kWidth / kColumns;
  static constexpr int kRounds = kHeight * kQuads / kThreads;

  [[nodiscard]] __device__ static int row(int round) { return (threadIdx.x / kQuads) + (round * kThreads / kQuads); }
  [[nodiscard]] __device__ int x() const { return (index_.x * kWidth) + (threadIdx.x % kQuads * kColumns); }
  [[nodiscard]] __device__ int y(int round) const { return (index_.y * kHeight) + row(round); }
  [[nodiscard]] __device__ uint4& quad(int round) const {
    return memory_[(row(round) * (kPitch / kColumns)) + (threadIdx.x % kQuads)];
  }

  uint4* memory_;
  Position index_;
};

/// Adds one sample's precomputed impulse response. That takes four multiply-adds, where Recursion::kick takes six.
__device__ void add_echo(Springs& springs, const Springs& echo, float tiny_sample) {
#pragma unroll
  for (int i = 0; i < kSprings; ++i) {
    springs.position[i] += echo.position[i] * tiny_sample;
    springs.speed[i] += echo.speed[i] * tiny_sample;
  }
}

template <Axis Along>
__global__ void __launch_bounds__(kThreads, 4)
    summarise_kernel(ImageView<const Rgba8> in, const KS_GRID_CONSTANT Tables tables, Summaries summaries) {
  const Tile<Along> tile(in, {static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)});
  __syncthreads();
  Springs forwards[kChunks];
  Springs back[kChunks];
#pragma unroll
  for (int i = 0; i < kChunk; ++i) {
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const float sample = tile.tiny_sample((chunk * kChunk) + i);
      add_echo(forwards[chunk], tables.echoes[kChunk - 1 - i], sample);
      add_echo(back[chunk], tables.echoes[i], sample);
    }
  }
#pragma unroll
  for (int chunk = 1; chunk < kChunks; ++chunk) {
    forwards[chunk] = tables.chunk(forwards[chunk - 1], forwards[chunk]);
    back[kChunks - 1 - chunk] = tables.chunk(back[kChunks - chunk], back[kChunks - 1 - chunk]);
  }
  summaries.at(tile.segment(), kForwards, tile.lane()) = forwards[kChunks - 1];
  summaries.at(tile.segment(), kBack, tile.lane()) = back[0];
  const auto border = [&](int i) { return tables.recursion.at_rest(tile.tiny_sample(i) * kEnlargement); };
  if (tile.segment() == 0) summaries.at(-1, kForwards, tile.lane()) = border(0);
  if (tile.segment() == summaries.segments - 1)
    summaries.at(summaries.segments, kBack, tile.lane()) = border(kSegment - 1);
}

/// Returns the filter state on entry to the tile's segment. `step` is 1 for the forward filter, which comes from the
/// earlier segments, and -1 for the backward filter, which comes from the later ones.
template <Axis Along>
__device__ Springs entering(const Tile<Along>& tile, const Tables& tables, const Summaries& summaries, int step) {
  const Direction direction = step > 0 ? kForwards : kBack;
  int segment = min(max(tile.segment() - (step * tables.reach), -1), summaries.segments);
  Springs springs = summaries.at(segment, direction, tile.lane());
#pragma unroll 4
  for (int left = (tile.segment() - segment) * step; left > 1; --left)
    springs = tables.segment(springs, summaries.at(segment += step, direction, tile.lane()));
  return springs;
}

template <Axis Along>
__global__ void __launch_bounds__(kThreads, 5)
    filter_kernel(ImageView<const Rgba8> in, ImageView<Rgba8> out, const KS_GRID_CONSTANT Tables tables,
                  Summaries summaries) {
  // Tiles are taken from the bottom up, so that each kernel starts on the rows that the one before left in the cache.
  const Tile<Along> tile(in, {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.y - 1 - blockIdx.y)});
  Springs forwards = entering(tile, tables, summaries, 1);
  Springs back[kChunks];  // the backward filter's state on entry to each chunk
  back[kChunks - 1] = entering(tile, tables, summaries, -1);
  __syncthreads();
  // The chunks are filtered from first to last, so the backward state for each of them must be worked out beforehand.
#pragma unroll
  for (int i = 0; i < kChunk; ++i) {
#pragma unroll
    for (int chunk = 1; chunk < kChunks; ++chunk)
      add_echo(back[chunk - 1], tables.echoes[i], tile.tiny_sample((chunk * kChunk) + i));
  }
#pragma unroll
  for (int chunk = kChunks - 2; chunk >= 0; --chunk) back[chunk] = tables.chunk(back[chunk + 1], back[chunk]);

  const Recursion& recursion = tables.recursion;
  const float offset = recursion.offset_of(threadIdx.x % kChannels);
  const int end = min((Along == Axis::kDown ? in.height : in.width) - (tile.segment() * kSegment), kSegment);
#pragma unroll 1
  for (int first = 0; first < end; first += kChunk) {
    float samples[kChunk];
    float sums[kChunk];
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
      samples[i] = tile.tiny_sample(first + i) * kEnlargement;
      sums[i] = weighted(offset + (recursion.own * samples[i]), recursion.behind, forwards);
      recursion.kick(forwards, samples[i]);
    }
#pragma unroll
    for (int i = kChunk - 1; i >= 0; --i) {
      constexpr float kRounder = 0x1p23F;  // adding it leaves the nearest whole number in the low bits
      const float result = __saturatef(weighted(sums[i], recursion.ahead, back[0]));
      tile.sample(first + i) = static_cast<std::uint8_t>(__float_as_uint((result * 255) + kRounder));
      recursion.kick(back[0], samples[i]);
    }
#pragma unroll
    for (int chunk = 1; chunk < kChunks; ++chunk) back[chunk - 1] = back[chunk];
  }
  tile.store(out);
}

template <Axis Along>
void filter_axis(const FilterJob<Rgba8>& job, ImageView<const Rgba8> in, const Recursion& recursion,
                 Buffer<float>& scratch) {
  const dim3 tiles(divide_up(in.width, Tile<Along>::kWidth), divide_up(in.height, Tile<Along>::kHeight));
  const int lanes = kThreads * static_cast<int>(Along == Axis::kDown ? tiles.x : tiles.y);
  const int segments = static_cast<int>(Along == Axis::kDown ? tiles.y : tiles.x);
  scratch.grow_to(job.device, Size{lanes, 2 * (segments + 1)}.area() * sizeof(Springs) / sizeof(float));
  const Summaries summaries{reinterpret_cast<Springs*>(scratch.data()), lanes, segments};
  const Tables tables(recursion);
  launch("gaussian segment ends", [&] { summarise_kernel<Along><<<tiles, kThreads>>>(in, tables, summaries); });
  launch("gaussian", [&] { filter_kernel<Along><<<tiles, kThreads>>>(in, job.out, tables, summaries); });
}

}  // namespace

void gaussian_tuned(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across,
                    Buffer<float>& scratch) {
  filter_axis<Axis::kDown>(job, job.in, down, scratch);
  filter_axis<Axis::kAcross>(job, job.out.read_only(), across, scratch);
}

}  // namespace kernelscope
