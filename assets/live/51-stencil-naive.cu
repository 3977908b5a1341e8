// Stencil, step 1: each point, less the mean of the 16 on a
// cross around it, which brings out the edges. A thread loads
// all 17 from global memory, so every value is loaded 17 times.
//
// Watch global_load_requests: 52,224, where the input has 3,072
// warps' worth.
#include "live_course.h"

KS_PARAMETER(int, rows, 256, 1, 16384, "Of the input");
KS_PARAMETER(int, columns, 384, 1, 16384, "Of the input");

constexpr int kRadius = 4;

__global__ void stencil(course::Field in, float* out) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (!in.contains(x, y)) return;
  float around = 0;
  for (int d = 1; d <= kRadius; ++d)
    around += in.get(x - d, y) + in.get(x + d, y) + in.get(x, y - d) + in.get(x, y + d);
  out[(y * in.columns) + x] = in.get(x, y) - (around / (4 * kRadius));
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const auto [in, out] = course::field_to_filter(gpu, frame, rows, columns);
  const dim3 threads(32, 8);
  gpu.launch<stencil>(blocks_for(dim3(columns, rows), threads), threads)(in, out);
  gpu.check<course::contrast>(out, 1L * rows * columns, course::contrast_tolerance(kRadius))(in, kRadius);
}
