// A whole grid cooperates: warps add up the picture's brightness by shuffles, every block waits for the total, and the
// same kernel then scales the picture to the mean that is wanted.
#include <cooperative_groups.h>

KS_PARAMETER(float, mean, 0.6, 0.05, 1, "The mean brightness to reach");

constexpr int kThreads = 256;

__device__ unsigned brightness(uchar4 pixel) { return pixel.x + pixel.y + pixel.z; }

__device__ float3 exposed(int x, int y, Image in, const unsigned long long* total) {
  const float4 pixel = in.get(x, y) * (mean * 765 * in.width * in.height / fmaxf(*total, 1));
  return {pixel.x, pixel.y, pixel.z};
}

__global__ void expose(Image in, Image out, unsigned long long* total) {
  const auto grid = cooperative_groups::this_grid();
  const int first = grid.thread_rank();
  const int stride = grid.size();
  if (first == 0) *total = 0;
  grid.sync();

  unsigned sum = 0;
  for (int i = first; i < in.width * in.height; i += stride) sum += brightness(in.at(i % in.width, i / in.width));
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
  grid.sync();

  for (int i = first; i < in.width * in.height; i += stride) {
    out.set(i % in.width, i / in.width, exposed(i % in.width, i / in.width, in, total));
  }
}

__device__ double expected_total(int /*index*/, Image in) {
  double total = 0;
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) total += brightness(in.at(x, y));
  }
  return total;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  auto* total = gpu.state<unsigned long long>("total", 1);
  const Image out = gpu.image(frame.input.width, frame.input.height);
  gpu.launch_cooperative<expose>(kAllThatFit, kThreads)(frame.input, out, total);
  gpu.check<expected_total>(total, 1, 0)(frame.input);
}
