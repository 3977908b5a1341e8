// What a live file can use; docs/live.md is the contract. It is included ahead of the file.
#pragma once

#include "live_records.h"

// Linux's own headers give CUDA programs these three names.
// NOLINTBEGIN(readability-identifier-naming)
using uint = unsigned int;
using ushort = unsigned short;
using ulong = unsigned long;
// NOLINTEND(readability-identifier-naming)

#include "live_math.h"
#include "live_pointers.h"
#include "live_recording.h"

#define KS_PARAMETER(Type, name, initial, least, most, help) KS_DECLARE(Type, name, initial, least, most, help)
#define KS_SWITCH(name, initial, help) KS_DECLARE(bool, name, initial, 0, 1, help)
#define KS_COLOR(name, red, green, blue, help) KS_DECLARE(float3, name, make_float3(red, green, blue), 0, 1, help)

/// Top row first. Rows are `pitch` pixels apart.
struct Image {
  uchar4* pixels;
  int width, height, pitch;

  [[nodiscard]] __device__ bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  [[nodiscard]] __device__ uchar4& at(int x, int y) const { return pixels[(static_cast<long>(y) * pitch) + x]; }
  /// From 0 to 1. Beyond an edge the border repeats.
  [[nodiscard]] __device__ float4 get(int x, int y) const {
    const uchar4 pixel = at(clamp(x, 0, width - 1), clamp(y, 0, height - 1));
    return make_float4(pixel.x, pixel.y, pixel.z, pixel.w) * (1.0F / 255);
  }
  __device__ void set(int x, int y, float4 color) const {
    const float4 levels = (clamp(color, 0, 1) * 255) + 0.5F;
    at(x, y) = make_uchar4(levels.x, levels.y, levels.z, levels.w);
  }
  __device__ void set(int x, int y, float3 color) const { set(x, y, make_float4(color.x, color.y, color.z, 1)); }
};

/// In C order.
struct Array {
  const float* values;
  int count, axes;
  int shape[kernelscope::live::kMaxAxes];  // NOLINT(modernize-avoid-c-arrays)
};

struct Frame {
  int width, height;  // of the view, or --size
  float aspect;
  float time, dt;  // seconds
  int index;       // 0 when the state is new
  unsigned seed;
  float2 pointer;  // from 0 to 1 across the image, from its top left
  bool pressed;
  Image input;  // --input's picture, or the built-in one
  Array array;  // --input's .npy, or empty
};

/// Enough blocks to give each element a thread.
__device__ inline dim3 blocks_for(dim3 elements, dim3 threads) {
  const auto up = [](unsigned count, unsigned each) { return (count + each - 1) / max(each, 1U); };
  return {up(elements.x, threads.x), up(elements.y, threads.y), up(elements.z, threads.z)};
}

using kernelscope::live::kAllThatFit;

#include "live_arrays.h"
#include "live_checks.h"

/// What plan() does in place of host code. The pointers that it hands out are only for passing to kernels.
class Gpu {
  using Kind = kernelscope::live::Launch::Kind;
  using Output = kernelscope::live::Outline::Output;

 public:
  __device__ explicit Gpu(kernelscope::live::Plan& plan) : plan_(&plan) {}

  __device__ Image image(int width, int height) {
    constexpr int kRowMultiple = 8;
    const int pitch = (width + kRowMultiple - 1) / kRowMultiple * kRowMultiple;
    return {show<uchar4>(Output::kImage, width, height), width, height, pitch};
  }
  /// Each is x, y, z and a color from 0 to 1.
  __device__ float4* points(int count) { return show<float4>(Output::kPoints, count, 1); }
  /// A grid of vertices (x, y, z, 1), row after row.
  __device__ float4* mesh(int columns, int rows) { return show<float4>(Output::kMesh, columns, rows); }

  /// Starts as zeros, and lasts from frame to frame.
  template <typename T>
  __device__ T* state(const char* name, size_t count) {
    using namespace kernelscope::live;
    Outline& outline = plan_->outline;
    int index = 0;
    while (index < min(outline.state_count, kMaxStates) && !is_same_text(outline.states[index].name, name)) ++index;
    outline.state_count = max(outline.state_count, index + 1);
    State& state = outline.states[min(index, kMaxStates - 1)];
    copy_text(state.name, name);
    state.bytes = count < kSlotSpan ? count * sizeof(T) : kSlotSpan;
    describe<T>(state);
    return placeholder<T>(kFirstStateSlot + index);
  }
  /// The same, row after row. The shape matters only for drawing it, and for saying where a check failed.
  template <typename T>
  __device__ T* state(const char* name, size_t rows, size_t columns) {
    using namespace kernelscope::live;
    const bool is_absurd = __umul64hi(rows, columns) != 0;
    T* values = state<T>(name, is_absurd ? kSlotSpan : rows * columns);
    const Word slot = (reinterpret_cast<Word>(values) - kFirstPlaceholder) / kSlotSpan;
    plan_->outline.states[min(static_cast<int>(slot) - kFirstStateSlot, kMaxStates - 1)].columns = columns;
    return values;
  }

  /// fill<function>(values, count)(arguments): before the frame's launches, values[i] = function(i, arguments).
  template <auto& Function, typename T>
  [[nodiscard]] __device__ auto fill(T* values, size_t count) {
    return kernelscope::live::Filler<Function, T>{plan_, values, count};
  }

  /// launch<kernel>(blocks, threads)(arguments) is kernel<<<blocks, threads>>>(arguments).
  template <auto& Kernel>
  __device__ auto launch(dim3 blocks, dim3 threads, unsigned shared_bytes = 0) {
    return kernelscope::live::record<Kernel>(*plan_, Kind::kPlain, blocks, threads, shared_bytes);
  }
  /// For a kernel that synchronises its whole grid.
  template <auto& Kernel>
  __device__ auto launch_cooperative(dim3 blocks, dim3 threads, unsigned shared_bytes = 0) {
    return kernelscope::live::record<Kernel>(*plan_, Kind::kCooperative, blocks, threads, shared_bytes);
  }

  /// check<reference>(values, count, tolerance)(arguments): values[i] should be reference(i, arguments).
  template <auto& Reference, typename T>
  [[nodiscard]] __device__ auto check(const T* values, size_t count, double tolerance) {
    using namespace kernelscope::live;
    [[maybe_unused]] Word columns = 0;  // CUDA 12.0 overlooks its use below, and warns
    for (int i = 0; i < min(plan_->outline.state_count, kMaxStates); ++i) {
      if (values == placeholder<T>(kFirstStateSlot + i)) columns = plan_->outline.states[i].columns;
    }
    return Checker<Reference, const T*>{plan_, values, {count, 0, kParts<T>, tolerance, columns}};
  }
  /// check<reference>(image, levels)(arguments): pixel (x, y) should be reference(x, y, arguments).
  template <auto& Reference>
  [[nodiscard]] __device__ auto check(Image image, double levels) {
    using namespace kernelscope::live;
    return Checker<Reference, Image>{plan_, image, {1ULL * image.width * image.height, image.width, 4, levels, 0}};
  }

  /// What --output=F.npy holds, in place of what is shown.
  __device__ void result(const float* values, int first_axis, int second_axis = 0, int third_axis = 0) {
    plan_->outline.result = reinterpret_cast<kernelscope::live::Word>(values);
    plan_->outline.result_shape[0] = first_axis;
    plan_->outline.result_shape[1] = second_axis;
    plan_->outline.result_shape[2] = third_axis;
  }

 private:
  template <typename T>
  __device__ T* show(Output output, int width, int height) {
    ++plan_->outline.outputs;
    plan_->outline.output = output;
    plan_->outline.width = width;
    plan_->outline.height = height;
    return kernelscope::live::placeholder<T>(kernelscope::live::kCanvasSlot);
  }

  kernelscope::live::Plan* plan_;
};

#include "live_entries.h"
