// The inputs and references that the course's steps share. A file gets them with #include "live_course.h".
// A function that takes a Gpu makes the arrays of one ladder, and fills the inputs anew in each frame.
#pragma once

namespace course {

template <typename T>
struct InAndOut {
  const T* in;
  T* out;
};

__device__ inline int zero(int /*index*/) { return 0; }

/// From 0 to 1: --input's picture, or the built-in one, drifting from side to side.
__device__ inline float brightness(int index, int rows, int columns, Image picture, float time) {
  const int row = index / columns;
  const float across = (0.8F * (index % columns) / columns) + 0.1F + (0.1F * __sinf(0.5F * time));
  const float4 color = picture.get(across * picture.width, 1.0F * row * picture.height / rows);
  return (color.x + color.y + color.z) / 3;
}

// Transpose

__device__ inline InAndOut<float> picture_to_transpose(Gpu& gpu, Frame frame, int rows, int columns) {
  auto* in = gpu.state<float>("in", rows, columns);
  auto* out = gpu.state<float>("out", columns, rows);
  gpu.fill<brightness>(in, 1L * rows * columns)(rows, columns, frame.input, frame.time);
  gpu.result(out, columns, rows);
  return {in, out};
}

__device__ inline float transposed(int index, const float* in, int rows, int columns) {
  return in[((index % rows) * columns) + (index / rows)];
}

// Reduction and scan. The numbers are the rises and falls along a range of hills, so a reference knows any sum of them
// from two heights, with no long loop. They are integers, so the order of the additions makes no difference.

/// It is not inlined, so that every caller gets the same rounding.
__device__ inline __attribute__((noinline)) int height(int index, int count, float time) {
  const float x = 1.0F * index / count;
  const float hills = (2 * x) + __sinf((9 * x) + time) + (0.25F * __sinf((31 * x) - (2 * time)));
  return static_cast<int>(count * hills) + static_cast<int>(4 * random_number(index));
}

__device__ inline int rise(int index, int count, float time) {
  return height(index + 1, count, time) - height(index, count, time);
}

__device__ inline const int* rises(Gpu& gpu, Frame frame, int count) {
  auto* values = gpu.state<int>("values", count);
  gpu.fill<rise>(values, count)(count, frame.time);
  return values;
}

/// `out` is one number, which is 0 when a frame begins.
__device__ inline InAndOut<int> numbers_to_add(Gpu& gpu, Frame frame, int count) {
  const int* values = rises(gpu, frame, count);
  auto* total = gpu.state<int>("total", 1);
  gpu.fill<zero>(total, 1)();
  return {values, total};
}

__device__ inline InAndOut<int> numbers_to_scan(Gpu& gpu, Frame frame, int count) {
  return {rises(gpu, frame, count), gpu.state<int>("sums", count)};
}

/// Of the numbers up to and including that one.
__device__ inline int running_sum(int index, int count, float time) {
  return height(index + 1, count, time) - height(0, count, time);
}

__device__ inline int sum(int /*index*/, int count, float time) { return running_sum(count - 1, count, time); }

// Histogram

inline constexpr int kBins = 256;

struct LevelsAndBins {
  const unsigned char* levels;
  int* bins;  // 0 when a frame begins
};

__device__ inline unsigned char level(int index, int rows, int columns, Image picture, float time) {
  return (kBins - 1) * brightness(index, rows, columns, picture, time);
}

__device__ inline LevelsAndBins picture_to_count(Gpu& gpu, Frame frame, int rows, int columns) {
  auto* levels = gpu.state<unsigned char>("levels", rows, columns);
  auto* bins = gpu.state<int>("bins", kBins);
  gpu.fill<level>(levels, 1L * rows * columns)(rows, columns, frame.input, frame.time);
  gpu.fill<zero>(bins, kBins)();
  return {levels, bins};
}

__device__ inline int occurrences(unsigned bin, const unsigned char* levels, int count) {
  int found = 0;
  for (int i = 0; i < count; ++i) found += levels[i] == bin;
  return found;
}

// Stencil

/// Row after row. Beyond an edge the border repeats.
struct Field {
  const float* values;
  int rows, columns;

  [[nodiscard]] __device__ bool contains(int x, int y) const { return x < columns && y < rows; }
  [[nodiscard]] __device__ float get(int x, int y) const {
    return values[(clamp(y, 0, rows - 1) * columns) + clamp(x, 0, columns - 1)];
  }
};

struct FieldAndOut {
  Field in;
  float* out;
};

/// From 0 to 1: terraces round two peaks that circle each other.
__device__ inline float terraces(int index, int rows, int columns, float time) {
  const int row = index / columns;
  const float2 at =
      make_float2((index % columns) - (0.5F * columns), row - (0.5F * rows)) * (1.5F / max(rows, columns));
  const float2 peak = make_float2(0.35F * __cosf(0.5F * time), 0.2F * __sinf(0.5F * time));
  const float steps = 12 * sqrtf(length(at - peak) * length(at + peak));
  return 1 - ((floorf(steps) + smoothstep(0, 0.3F, fract(steps))) / 15);
}

__device__ inline FieldAndOut field_to_filter(Gpu& gpu, Frame frame, int rows, int columns) {
  auto* in = gpu.state<float>("in", rows, columns);
  auto* out = gpu.state<float>("out", rows, columns);
  gpu.fill<terraces>(in, 1L * rows * columns)(rows, columns, frame.time);
  gpu.result(out, rows, columns);
  return {{in, rows, columns}, out};
}

/// A point, less the mean of those within `radius` to its left, to its right, above it and below it.
__device__ inline double contrast(int index, Field in, int radius) {
  const int x = index % in.columns;
  const int y = index / in.columns;
  double around = 0;
  for (int d = -radius; d <= radius; ++d) around += d == 0 ? 0 : 1.0 * in.get(x + d, y) + in.get(x, y + d);
  return in.get(x, y) - (around / (4 * radius));
}

inline constexpr double kRounding = 0x1p-24;  // the most that a float operation is off by, as a share of its result

/// The mean of 4 * radius values below 1 takes that many roundings, and the difference takes one more.
__device__ inline double contrast_tolerance(int radius) { return ((4 * radius) + 1) * kRounding; }

// Matrix multiply

struct Matrices {
  const float* a;
  const float* b;
  float* c;
};

/// From -1 to 1. Each row of A and each column of B is a noisy wave, so C is bright where their frequencies agree.
__device__ inline float wave(int index, int n, bool is_b, float time) {
  const int row = index / n;
  const float along = 1.0F * (is_b ? row : index % n) / n;
  const float which = 1.0F * (is_b ? index % n : row) / n;
  const float frequency = 30 + (22 * __sinf(is_b ? (9 * which) - time : (6 * which) + (0.6F * time)));
  return (0.9F * __cosf(frequency * (along - 0.5F))) + (0.2F * (random_number(index, is_b) - 0.5F));
}

/// Each is n by n, row after row.
__device__ inline Matrices matrices_to_multiply(Gpu& gpu, Frame frame, int n) {
  auto* a = gpu.state<float>("a", n, n);
  auto* b = gpu.state<float>("b", n, n);
  auto* c = gpu.state<float>("c", n, n);
  gpu.fill<wave>(a, 1L * n * n)(n, false, frame.time);
  gpu.fill<wave>(b, 1L * n * n)(n, true, frame.time);
  gpu.result(c, n, n);
  return {a, b, c};
}

__device__ inline double product(int index, const float* a, const float* b, int n) {
  double total = 0;
  for (int k = 0; k < n; ++k) total += 1.0 * a[(index / n * n) + k] * b[(k * n) + (index % n)];
  return total;
}

/// Each of n additions rounds a sum that is below n. The errors fall either way, so they add up as the root of n, to a
/// standard deviation of less than a sixth of this.
__device__ inline double product_tolerance(int n) { return 2 * kRounding * n * sqrt(1.0 * n); }

}  // namespace course
