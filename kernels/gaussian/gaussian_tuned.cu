// A recursion is serial, but it is also linear: springs end a segment as they would from rest, plus as they would
// with no kicks. So each line is cut into segments of 128 samples, with a thread for each channel of each. One kernel
// finds what a segment alone does to the springs, a small one carries that along the line, and a third filters every
// segment from its true start. Instruction issue bounds it, at about 42 a sample and axis for any sigma.
#include "kernels/filter/columns.cuh"
#include "kernels/gaussian/recursion.h"
#include "kernels/runtime/trace.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kChunk = 32;  // samples that a thread holds in registers
constexpr int kChunks = 4;
constexpr int kSegment = kChunks * kChunk;
constexpr int kLines = 32;  // of a block
constexpr int kThreads = kLines * kChannels;

// A byte, taken as the bits of a float, is that many times 2⁻¹⁴⁹, so it needs no conversion. Enlarged, it is in units
// of kLevel, and so are the springs.
constexpr float kEnlargement = 0x1p100F;
constexpr float kLevel = 0x1p-49F;

enum class Axis : std::uint8_t { kDown, kAcross };
enum Direction : std::uint8_t { kForwards, kBack, kDirections };

/// What a number of steps with no kicks does to the springs.
struct Coast {
  Springs from_position;
  Springs from_speed;

  /// `kicks` is what the same steps would make of springs at rest.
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

/// The recursion, with results from 0 to 1 so that clamping is free, and what it does over a chunk or a segment.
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
    for (int age = 0; age < kChunk; ++age) echoes[age] = after_coasting(levels, kEnlargement, kEnlargement, age);
  }

  Recursion recursion;
  Coast chunk;
  Coast segment;
  Springs echoes[kChunk];  // of a tiny sample, so many steps after its kick
};

/// Springs for each channel of each line, at each segment, in both directions.
struct Carries {
  Springs* springs;
  int lanes;  // channels of all the lines
  int segments;

  [[nodiscard]] __device__ Springs& at(int segment, int direction, int lane) const {
    return springs[(((segment * kDirections) + direction) * lanes) + lane];
  }
};

/// A block's segments, in shared memory.
template <Axis Along>
class Tile {
 public:
  static constexpr bool kIsDown = Along == Axis::kDown;
  static constexpr int kWidth = kIsDown ? kLines : kSegment;
  static constexpr int kHeight = kIsDown ? kSegment : kLines;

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
    __syncthreads();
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

  /// Of this thread's channel and line.
  [[nodiscard]] __device__ std::uint8_t& sample(int i) const {
    const unsigned line = threadIdx.x / kChannels;
    const unsigned first = kIsDown ? threadIdx.x : (line * kPitch * kChannels) + (threadIdx.x % kChannels);
    return (reinterpret_cast<std::uint8_t*>(memory_) + first)[i * kChannels * (kIsDown ? kPitch : 1)];
  }
  [[nodiscard]] __device__ float tiny_sample(int i) const { return __uint_as_float(sample(i)); }

 private:
  static constexpr int kPitch = kIsDown ? kWidth : kWidth + kColumns;  // so that a warp's rows use different banks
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

/// Four multiply-adds, where a kick takes six.
__device__ void add_echo(Springs& springs, const Springs& echo, float tiny_sample) {
#pragma unroll
  for (int i = 0; i < kSprings; ++i) {
    springs.position[i] += echo.position[i] * tiny_sample;
    springs.speed[i] += echo.speed[i] * tiny_sample;
  }
}

template <Axis Along>
__global__ void __launch_bounds__(kThreads, 6)
    summarise_kernel(ImageView<const Rgba8> in, const __grid_constant__ Tables tables, Carries carries) {
  const Tile<Along> tile(in, {static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)});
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
  carries.at(tile.segment(), kForwards, tile.lane()) = forwards[kChunks - 1];
  carries.at(tile.segment(), kBack, tile.lane()) = back[0];
}

/// Turns what each segment does into the springs that enter it.
template <Axis Along>
__global__ void __launch_bounds__(kThreads)
    carry_kernel(ImageView<const Rgba8> in, Recursion recursion, Coast coast, Carries carries) {
  constexpr int kBatch = 16;  // loads in flight
  const int lane = static_cast<int>((blockIdx.x * kThreads) + threadIdx.x);
  const int direction = static_cast<int>(blockIdx.y);
  const auto nth = [&](int n) -> Springs& {
    return carries.at(direction == kForwards ? n : carries.segments - 1 - n, direction, lane);
  };
  const int end = direction == kForwards ? 0 : INT_MAX;
  const Rgba8& border = Along == Axis::kDown ? in.clamped(lane / kChannels, end) : in.clamped(end, lane / kChannels);
  Springs springs = recursion.at_rest(kLevel * reinterpret_cast<const std::uint8_t*>(&border)[lane % kChannels]);
  for (int first = 0; first < carries.segments; first += kBatch) {
    Springs kicks[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) kicks[i] = nth(min(first + i, carries.segments - 1));
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i < carries.segments) nth(first + i) = springs;
      springs = coast(springs, kicks[i]);
    }
  }
}

template <Axis Along>
__global__ void __launch_bounds__(kThreads, 5) filter_kernel(ImageView<const Rgba8> in, ImageView<Rgba8> out,
                                                             const __grid_constant__ Tables tables, Carries carries) {
  // From the bottom up, so that each kernel starts on the rows that the one before left in the cache.
  const Tile<Along> tile(in, {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.y - 1 - blockIdx.y)});
  Springs forwards = carries.at(tile.segment(), kForwards, tile.lane());
  Springs back[kChunks];  // as they enter each chunk
  back[kChunks - 1] = carries.at(tile.segment(), kBack, tile.lane());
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
#pragma unroll 1
  for (int first = 0; first < kSegment; first += kChunk) {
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
dim3 tiles_of(Size size) {
  return dim3(divide_up(size.width, Tile<Along>::kWidth), divide_up(size.height, Tile<Along>::kHeight));
}

template <Axis Along>
void filter_axis(ImageView<const Rgba8> in, ImageView<Rgba8> out, const Recursion& recursion, float* scratch) {
  const dim3 tiles = tiles_of<Along>(in.size());
  const int line_blocks = static_cast<int>(Along == Axis::kDown ? tiles.x : tiles.y);
  const int segments = static_cast<int>(Along == Axis::kDown ? tiles.y : tiles.x);
  const Carries carries{reinterpret_cast<Springs*>(scratch), line_blocks * kThreads, segments};
  const Tables tables(recursion);
  summarise_kernel<Along><<<tiles, kThreads>>>(in, tables, carries);
  check_launch("gaussian summarise_kernel");
  carry_kernel<Along><<<dim3(line_blocks, kDirections), kThreads>>>(in, recursion, tables.segment, carries);
  check_launch("gaussian carry_kernel");
  filter_kernel<Along><<<tiles, kThreads>>>(in, out, tables, carries);
  check_launch("gaussian filter_kernel");
}

}  // namespace

void gaussian_tuned(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across,
                    Buffer<float>& scratch) {
  const TraceRange range("gaussian");
  const auto count = [](dim3 tiles) { return std::size_t{tiles.x} * tiles.y; };
  const std::size_t tiles =
      std::max(count(tiles_of<Axis::kDown>(job.in.size())), count(tiles_of<Axis::kAcross>(job.in.size())));
  scratch.grow_to(job.device, tiles * kThreads * kDirections * sizeof(Springs) / sizeof(float));
  filter_axis<Axis::kDown>(job.in, job.out, down, scratch.data());
  filter_axis<Axis::kAcross>(job.out.read_only(), job.out, across, scratch.data());
}

}  // namespace kernelscope
