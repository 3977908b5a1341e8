// A bug to find: each block should reverse its 256 numbers. A
// GPU may give the right result, which proves nothing.
#include "live_course.h"

constexpr int kThreads = 256;
constexpr int kCount = 8 * kThreads;

__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int i = (blockIdx.x * kThreads) + threadIdx.x;
  tile[threadIdx.x] = in[i];
  out[i] = tile[kThreads - 1 - threadIdx.x];
}

__device__ int reversed(int i, const int* in) { return in[i ^ (kThreads - 1)]; }

__device__ void plan(Gpu& gpu, Frame frame) {
  auto* in = gpu.state<int>("in", kCount);
  auto* out = gpu.state<int>("out", kCount);
  gpu.fill<course::height>(in, kCount)(kCount, frame.time);
  gpu.launch<reverse>(kCount / kThreads, kThreads)(in, out);
  gpu.check<reversed>(out, kCount, 0)(in);
}
