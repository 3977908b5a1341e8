// A bug to find: the halves of each block swap their numbers,
// and take the mean or the difference of each pair. A GPU may
// give the right result, but CUDA makes no such promise.
#include "live_course.h"

constexpr int kHalf = 128;
constexpr int kCount = 16 * kHalf;

__global__ void pair_off(const int* in, int* out) {
  __shared__ int lower[kHalf];
  __shared__ int upper[kHalf];
  const int t = threadIdx.x;
  const int i = (blockIdx.x * blockDim.x) + t;
  const int own = in[i];
  if (t < kHalf) {
    lower[t] = own;
    __syncthreads();
    out[i] = (own + upper[t]) / 2;
  } else {
    upper[t - kHalf] = own;
    __syncthreads();
    out[i] = own - lower[t - kHalf];
  }
}

__device__ int paired(int i, const int* in) { return i & kHalf ? in[i] - in[i - kHalf] : (in[i] + in[i + kHalf]) / 2; }

__device__ void plan(Gpu& gpu, Frame frame) {
  auto* in = gpu.state<int>("in", kCount);
  auto* out = gpu.state<int>("out", kCount);
  gpu.fill<course::height>(in, kCount)(kCount, frame.time);
  gpu.launch<pair_off>(kCount / (2 * kHalf), 2 * kHalf)(in, out);
  gpu.check<paired>(out, kCount, 0)(in);
}
