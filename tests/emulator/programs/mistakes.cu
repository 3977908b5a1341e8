// One mistake for each name that is given as an argument. NEVER run this on a real GPU: some would hang it.
// A comment at the end of a line names the mistake that the line should be blamed for.
#include <cassert>
#include <cstdio>
#include <map>
#include <string>

namespace {

__constant__ int limits[4];

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ void descend(volatile int* data) {
  if (data[0] == 0) descend(data);  // recursion
  data[1] = 1;
}

__global__ void past_the_end(int* data) { data[(blockIdx.x * 32) + threadIdx.x + 1] = 1; }  // global
__global__ void before_the_start(int* data) { atomicAdd(data - 1, 1); }                     // header
__global__ void just_write(int* data) { *data = 1; }                                        // null freed host
__global__ void constant(int* data) { data[0] = limits[threadIdx.x]; }                      // constant
__global__ void misaligned(int* data) { *reinterpret_cast<long*>(data + 1) = data[0]; }     // misaligned
__global__ void failing(int* data) { assert(data[0] == 1 || threadIdx.x != 5); }            // assert
__global__ void recursing(int* data) { descend(data); }
__global__ void unknown(int* data) { asm volatile("mov.u32 %0, %%pm3;" : "=r"(data[0])); }  // unsupported

__global__ void shared(int* data) {
  __shared__ int tile[32];
  __shared__ int next[32];
  next[threadIdx.x] = 0;
  tile[threadIdx.x + 1] = 1;  // shared
  __syncthreads();
  data[0] = tile[data[1]] + next[data[2]];
}

__global__ void spinning(int* data) {
  while (atomicAdd(data, 0) == 0) continue;  // endless
}

__global__ void deadlocked(int* data) {
  if (threadIdx.x < 16) data[0] = __shfl_sync(0xFFFFFFFF, data[1], 0);  // deadlock
  __syncthreads();
  data[2] = 0;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::map<std::string, void (*)(int*)> kernels{
      {"global", past_the_end}, {"header", before_the_start}, {"constant", constant},   {"misaligned", misaligned},
      {"assert", failing},      {"recursion", recursing},     {"unsupported", unknown}, {"shared", shared},
      {"endless", spinning},    {"deadlock", deadlocked}};
  const std::string name = arguments[1];
  int on_host = 0;
  int* data = nullptr;
  if (name != "null") cudaMalloc(&data, 64 * sizeof(int));
  if (name != "null") cudaMemset(data, 0, 64 * sizeof(int));
  if (name == "freed") cudaFree(data);
  if (name == "host") data = &on_host;
  if (name == "dereference") return *data;  // NOLINT(clang-analyzer-core.NullDereference)
  if (name == "copy") {
    const cudaError_t error = cudaMemcpy(data + 64, &on_host, sizeof(on_host), cudaMemcpyHostToDevice);  // copy
    return error == cudaErrorInvalidValue ? 0 : 9;
  }
  const auto named = kernels.lower_bound(name);
  const auto kernel = named != kernels.end() && named->first == name ? named->second : just_write;
  kernel<<<2, name == "launch" ? 2000 : 32>>>(data);  // launch
  std::printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
}
