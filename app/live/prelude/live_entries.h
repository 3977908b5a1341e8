// The two functions that the program calls, the easy form, and the limit on printf.
#pragma once

namespace ks_values {
__device__ int ks_prints_left;  // NOLINT(misc-definitions-in-headers): a live file is one unit
}

namespace kernelscope::live {

__device__ inline float2 center_of(int x, int y, Image image) {
  return make_float2((x + 0.5F) / image.width, (y + 0.5F) / image.height);
}

// These are templates, so that they see the functions that the file defines after them.

template <typename F>
__global__ void shade_pixels(Image image, float4* unrounded, F frame) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (!image.contains(x, y)) return;
  const float4 color = with_alpha(shade(center_of(x, y, image), frame));
  image.set(x, y, color);
  if (unrounded != nullptr) unrounded[(static_cast<long>(y) * image.width) + x] = color;
}

template <typename F>
__device__ auto reference_pixel(int x, int y, Image image, F frame) {
  return reference(center_of(x, y, image), frame);
}

template <typename F>
__device__ void plan_easy_form(Plan& records, F frame) {
  Gpu gpu(records);
  const dim3 size =
      blocks_for(dim3(frame.width, frame.height), dim3(records.inputs.coarseness, records.inputs.coarseness));
  const Image image = gpu.image(size.x, size.y);
  const dim3 threads(32, 8);
  record<shade_pixels<F>>(records, Launch::Kind::kPlain, blocks_for(size, threads), threads, 0, "shade")(
      image, placeholder<float4>(kUnroundedSlot), frame);
  gpu.result(placeholder<float>(kUnroundedSlot), image.height, image.width, 4);
  if constexpr (requires { reference(frame.pointer, frame); }) gpu.check<reference_pixel<F>>(image, 1)(image, frame);
  records.outline.is_easy_form = true;
}

template <typename F>
__device__ void make_plan(Plan& records) {
  const PlanInputs& given = records.inputs;
  F frame{given.width,
          given.height,
          1.0F * given.width / given.height,
          given.time,
          given.dt,
          given.index,
          given.seed,
          {given.pointer_x, given.pointer_y},
          given.pressed,
          {static_cast<uchar4*>(given.input), given.input_width, given.input_height, given.input_pitch},
          {given.array, given.array_axes > 0, given.array_axes, {}}};
  for (int axis = 0; axis < given.array_axes; ++axis)
    frame.array.count *= frame.array.shape[axis] = given.array_shape[axis];
  ks_values::ks_prints_left = given.prints;

  Gpu gpu(records);
  if constexpr (requires { plan(gpu, frame); }) {
    plan(gpu, frame);
  } else if constexpr (requires { shade(frame.pointer, frame); }) {
    plan_easy_form(records, frame);
  } else {
    static_assert(sizeof(F) == 0, "define float3 shade(float2 at, Frame frame), or void plan(Gpu& gpu, Frame frame)");
  }
}

}  // namespace kernelscope::live

__device__ int ks_printf(const char* format, auto... arguments) {
  volatile int& left = ks_values::ks_prints_left;
  return left > 0 && atomicSub(&ks_values::ks_prints_left, 1) > 0 ? printf(format, arguments...) : 0;
}
#define printf ks_printf  // NOLINT(readability-identifier-naming)

/// Follows the file.
#define KS_ENTRIES                                                                 \
  extern "C" __global__ void ks_declare(kernelscope::live::Declarations* ks_all) { \
    ks_values::ks_declare_to(kernelscope::live::TopRank(), ks_all);                \
  }                                                                                \
  extern "C" __global__ void ks_plan(kernelscope::live::Plan* ks_records) {        \
    kernelscope::live::make_plan<Frame>(*ks_records);                              \
  }
