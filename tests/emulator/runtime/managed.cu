// CUDA's calls for managed memory, which the host and the device reach through the same pointer.
#include "expect.cuh"

namespace {

__managed__ int total = 5;

__global__ void double_and_sum(int* values) {
  values[threadIdx.x] *= 2;
  atomicAdd(&total, values[threadIdx.x]);
}

void give_hints(const int* values, size_t bytes) {
  int is_supported = 0;
  OK(cudaDeviceGetAttribute(&is_supported, cudaDevAttrConcurrentManagedAccess, 0));
  if (is_supported == 0) return;
#if CUDART_VERSION >= 13000
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
  OK(cudaMemPrefetchAsync(values, bytes, device, 0));
#else
  const int device = 0;
  OK(cudaMemPrefetchAsync(values, bytes, device));
#endif
  OK(cudaMemAdvise(values, bytes, cudaMemAdviseSetPreferredLocation, device));
}

}  // namespace

int main() {
  constexpr int kCount = 64;
  EXPECT(total == 5);
  total = 10;

  int* values = nullptr;
  OK(cudaMallocManaged(&values, kCount * sizeof(int)));
  for (int i = 0; i < kCount; ++i) values[i] = i;
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, values + 1));
  EXPECT(attributes.type == cudaMemoryTypeManaged && attributes.hostPointer == values + 1);

  cudaStream_t stream = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamAttachMemAsync(stream, values));
  give_hints(values, kCount * sizeof(int));
  double_and_sum<<<1, kCount, 0, stream>>>(values);
  OK(cudaMemsetAsync(values + 1, 0, sizeof(int), stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT(values[1] == 0 && values[2] == 4 && fetch(values + 3) == 6 && total == 10 + kCount * (kCount - 1));

  int copied = 0;
  OK(cudaMemcpyFromSymbol(&copied, total, sizeof(copied)));
  EXPECT(copied == total);
  OK(cudaStreamDestroy(stream));
  OK(cudaFree(values));
  return passed();
}
