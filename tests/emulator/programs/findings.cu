// Mistakes that a GPU often lets pass. Each line that must get a finding says so, with the kind. For a finding with two
// lines, either may be the first.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void no_barrier(const int* in, int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];        // finds race
  out[threadIdx.x] = tile[63 - threadIdx.x];  // and here
}

__global__ void no_second_barrier(const int* in, int* out, int rounds) {
  __shared__ int tile[64];
  int sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[threadIdx.x] + round;  // finds race
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // and here
  }
  out[threadIdx.x] = sum;
}

__global__ void in_lockstep(const int* in, int* out) {
  __shared__ int sums[64];
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  volatile int* own = sums + threadIdx.x;
  for (int step = 16; step > 0 && threadIdx.x < 16; step /= 2) *own = *own + own[step];  // finds race
  if (threadIdx.x == 0) *out = *own;
}

__global__ void wrong_half(int* out) {
  __shared__ int values[32];
  values[threadIdx.x] = 0;
  __syncwarp();
  values[threadIdx.x] = static_cast<int>(threadIdx.x);  // finds race
  __syncwarp(threadIdx.x < 16 ? 0xFFFFU : 0xFFFF0000U);
  out[threadIdx.x] = values[threadIdx.x ^ 16U];  // and here
}

__global__ void lost_update(int* total) {
  if (threadIdx.x == 0) *total += 1;  // finds race
}

__global__ void in_place(int* values) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int next = values[(i + 64) % 256];  // finds race
  __syncthreads();
  values[i] = next + 1;  // and here
}

__global__ void last_one_wins(unsigned* out) {
  *out = threadIdx.x;  // finds race
}

__global__ void overlapping_bytes(char* text) {
  text[threadIdx.x / 2] = static_cast<char>(threadIdx.x);  // finds race
}

__global__ void cleared_late(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // finds race
  atomicAdd(&count, 1);             // and here
  __syncthreads();
  out[threadIdx.x] = count;
}

__global__ void read_early(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);                 // finds race
  if (threadIdx.x == 63) *out = count;  // and here
}

__global__ void flag_without_fence(int* data, int* flag) {
  if (blockIdx.x == 0) {
    data[0] = 7;  // finds race
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    data[1] = data[0];  // and here
  }
}

__global__ void fence_too_narrow(int* data, int* flag) {
  if (blockIdx.x == 0) {
    data[0] = 7;  // finds race
    __threadfence_block();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    data[1] = data[0];  // and here
  }
}

__global__ void fence_too_early(int* data, int* flag) {
  if (blockIdx.x == 0) {
    __threadfence();
    data[0] = 7;  // finds race
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    data[1] = data[0];  // and here
  }
}

__global__ void a_lock_each(int* total, int* locks) {
  while (atomicCAS(locks + blockIdx.x, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;  // finds race
  __threadfence();
  atomicExch(locks + blockIdx.x, 0);
}

__global__ void atomic_too_narrow(int* total) {
  atomicAdd_block(total, 1);  // finds race
}

// The optimizer keeps this in a register.
__global__ void one_for_all(unsigned* out) {
  __shared__ unsigned mine;
  mine = threadIdx.x;       // finds race
  out[threadIdx.x] = mine;  // and here
}

__global__ void half_a_tile(const int* in, int* out) {
  __shared__ int tile[64];
  if (threadIdx.x < 40) tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const int sum = tile[threadIdx.x] + 1;  // finds uninitialized
  out[threadIdx.x] = 2 * sum;             // and here
}

__global__ void never_written(float* out) {
  __shared__ float tile[64];
  out[threadIdx.x] = tile[threadIdx.x] + 1;  // finds uninitialized
}

__global__ void bins_not_cleared(int* out) {
  __shared__ int bins[8];
  atomicAdd(&bins[threadIdx.x % 8], 1);  // finds uninitialized
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];  // and here
}

__global__ void total_not_cleared(int* fresh) {
  atomicAdd(fresh, 1);  // finds uninitialized
}

__global__ void copy_of_nothing(const int* fresh, int* out) {
  out[threadIdx.x] = fresh[threadIdx.x];  // finds uninitialized
}

__global__ void branch_on_nothing(const int* fresh) {
  if (fresh[threadIdx.x] == 12345) std::printf("found\n");  // finds uninitialized
}

__global__ void through_shared(const int* fresh, int* out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = fresh[threadIdx.x];  // finds uninitialized
  __syncthreads();
  out[threadIdx.x] = __shfl_xor_sync(0xFFFFFFFF, tile[31 - threadIdx.x], 1);  // and here
}

__global__ void sum_from_nothing(const int* in, int* out, int count) {
  int sum;
  for (int i = 0; i < count; ++i) sum += in[i];
  out[threadIdx.x] = sum;  // finds uninitialized
}

__global__ void barrier_in_branch(int* out) {
  if (threadIdx.x < 16) __syncthreads();  // finds barrier
  out[threadIdx.x] = 1;
}

__global__ void barrier_in_each_branch(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // finds barrier
  } else {
    out[threadIdx.x + 64] = 2;
    __syncthreads();  // and here
  }
}

__global__ void barrier_in_uneven_loop(int* out) {
#pragma unroll 1
  for (unsigned i = 0; i < threadIdx.x / 32; ++i) __syncthreads();  // finds barrier
  out[threadIdx.x] = 1;
}

__global__ void mask_too_wide(int* out) {
  int value = 1;
  if (threadIdx.x < 16) value = __shfl_xor_sync(0xFFFFFFFF, out[threadIdx.x], 1);  // finds barrier
  out[32 + threadIdx.x] = value;
}

__global__ void mask_too_narrow(int* out) {
  out[threadIdx.x] = __any_sync(0xFFFF, threadIdx.x == 3);  // finds barrier
}

__global__ void shuffle_from_nobody(int* out) {
  if (threadIdx.x >= 20) return;
  const int next = __shfl_down_sync(0xFFFFFFFF, static_cast<int>(threadIdx.x), 1);  // finds barrier
  out[threadIdx.x] = next;                                                          // and here
}

// The optimizer unrolls this, and drops the last store.
__global__ void one_too_many(const int* in, int* out) {
  int first[4];
  int second[4];
  for (int i = 0; i < 4; ++i) second[i] = in[i];
  for (int i = 0; i <= 4; ++i) first[i] = in[i + 4];  // finds out-of-bounds
  out[threadIdx.x] = first[0] + first[3] + second[1];
}

namespace {

int* fresh() {
  int* array = nullptr;
  cudaMalloc(&array, 256 * sizeof(int));
  return array;
}

int* zeros() {
  int* array = fresh();
  cudaMemset(array, 0, 256 * sizeof(int));
  return array;
}

int* counting() {
  int values[256];
  for (int i = 0; i < 256; ++i) values[i] = i;
  int* array = fresh();
  cudaMemcpy(array, values, sizeof(values), cudaMemcpyHostToDevice);
  return array;
}

}  // namespace

int main() {
  no_barrier<<<1, 64>>>(counting(), fresh());
  no_second_barrier<<<1, 64>>>(counting(), fresh(), 2);
  in_lockstep<<<1, 64>>>(counting(), fresh());
  wrong_half<<<1, 32>>>(fresh());
  lost_update<<<8, 32>>>(zeros());
  in_place<<<4, 64>>>(counting());
  last_one_wins<<<1, 32>>>(reinterpret_cast<unsigned*>(fresh()));
  overlapping_bytes<<<1, 32>>>(reinterpret_cast<char*>(fresh()));
  cleared_late<<<1, 64>>>(fresh());
  read_early<<<1, 64>>>(fresh());
  flag_without_fence<<<2, 1>>>(zeros(), zeros());
  fence_too_narrow<<<2, 1>>>(zeros(), zeros());
  fence_too_early<<<2, 1>>>(zeros(), zeros());
  a_lock_each<<<2, 1>>>(zeros(), zeros());
  atomic_too_narrow<<<2, 1>>>(zeros());
  one_for_all<<<1, 64>>>(reinterpret_cast<unsigned*>(fresh()));
  half_a_tile<<<1, 64>>>(counting(), fresh());
  never_written<<<1, 64>>>(reinterpret_cast<float*>(fresh()));
  bins_not_cleared<<<1, 64>>>(fresh());
  total_not_cleared<<<1, 64>>>(fresh());
  copy_of_nothing<<<1, 32>>>(fresh(), fresh());
  branch_on_nothing<<<1, 32>>>(fresh());
  int* const all_but_one = fresh();
  cudaMemcpy(all_but_one, counting(), 31 * sizeof(int), cudaMemcpyDeviceToDevice);
  through_shared<<<1, 32>>>(all_but_one, fresh());
  sum_from_nothing<<<1, 32>>>(counting(), fresh(), 3);
  barrier_in_branch<<<1, 64>>>(fresh());
  barrier_in_each_branch<<<1, 64>>>(fresh());
  barrier_in_uneven_loop<<<1, 64>>>(fresh());
  mask_too_wide<<<1, 32>>>(zeros());
  mask_too_narrow<<<1, 32>>>(fresh());
  shuffle_from_nobody<<<1, 32>>>(fresh());
  one_too_many<<<1, 32>>>(counting(), fresh());
  return cudaDeviceSynchronize();
}
