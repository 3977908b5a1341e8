// Threads that work together: barriers, divergent warps, spin waits and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cuda/barrier>

#include "expect.cuh"

namespace cg = cooperative_groups;

namespace {

constexpr unsigned kAll = 0xFFFFFFFF;

__global__ void reverse(int* values, int count) {
  extern __shared__ int kept[];
  const int i = threadIdx.x;
  if (i >= count) return;  // a barrier does not wait for threads that have ended
  kept[i] = values[i];
  __syncthreads();
  values[i] = kept[count - 1 - i] + (1000 * __syncthreads_count(i % 2));
}

__global__ void reconverge(unsigned* masks, const int* trips) {
  const unsigned lane = threadIdx.x;
  unsigned inside = 0;
  for (int i = 0; i < trips[lane]; ++i) inside = __activemask();
  masks[lane] = inside;
  masks[32 + lane] = __activemask();
}

/// The two halves of the `if` reach different shuffles, which still meet.
__global__ void shuffle_apart(int* values) {
  const int lane = threadIdx.x;
  if (lane % 2 == 0) {
    values[lane] = __shfl_xor_sync(kAll, lane * 10, 1);
  } else {
    values[lane] = -__shfl_xor_sync(kAll, lane, 1);
    atomicAdd(&values[32], 1);
  }
}

/// Every lane of every warp of every block wants the same lock.
__global__ void count_under_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

/// Each thread waits for the one after it, across lanes, warps and blocks.
__global__ void pass_backwards(volatile int* flags) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  while (i + 1 < gridDim.x * blockDim.x && flags[i + 1] == 0) {
  }
  flags[i] = flags[i + 1] + 1;
}

__global__ void rotate_over_grid(int* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(cg::grid_group::thread_rank() + blockDim.x + 1) % cg::grid_group::size()];
    grid.sync();
    values[cg::grid_group::thread_rank()] = next;
    grid.sync();
  }
}

__global__ void sum_in_groups(int* sums) {
  __shared__ cg::block_tile_memory<128> memory;  // before Ampere, tiles of several warps need it
  const cg::thread_block block = cg::this_thread_block(memory);
  const int i = threadIdx.x;
  sums[i] = cg::reduce(cg::tiled_partition<8>(block), i, cg::plus<int>());
  sums[128 + i] = cg::reduce(cg::tiled_partition<64>(block), i, cg::plus<int>());
  if (i % 3 == 0) sums[256 + i] = cg::reduce(cg::coalesced_threads(), 1, cg::plus<int>());
}

__global__ void copy_asynchronously(const int4* from, int* to) {
  __shared__ int4 kept[64];
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ unsigned long long storage;  // a shared variable cannot have a constructor
  Barrier& barrier = *reinterpret_cast<Barrier*>(&storage);
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(&kept[threadIdx.x], &from[threadIdx.x], sizeof(int4), barrier);
  barrier.arrive_and_wait();
  to[threadIdx.x] = kept[63 - threadIdx.x].w;
}

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i) values[i] = i;
  return values;
}

void test_within_blocks() {
  const Array reversed(counting(70));
  reverse<<<1, 128, 70 * sizeof(int)>>>(reversed.data(), 70);
  EXPECT(reversed.read()[0] == 35069 && reversed.read()[69] == 35000);

  const Array<unsigned> masks(64);
  reconverge<<<1, 32>>>(masks.data(), Array(counting(32)).data());
  EXPECT(masks.read()[31] == 1U << 31U && masks.read()[32] == kAll && masks.read()[63] == kAll);

  const Array<int> shuffled(33);
  shuffle_apart<<<1, 32>>>(shuffled.data());
  EXPECT(shuffled.read()[4] == 5 && shuffled.read()[5] == -40 && shuffled.read()[32] == 16);

  const Array<int> sums(384);
  sum_in_groups<<<1, 128>>>(sums.data());
  EXPECT(sums.read()[9] == 92 && sums.read()[128 + 70] == 6112 && sums.read()[256 + 3] == 11);

  const Array<int> copied(64);
  copy_asynchronously<<<1, 64>>>(reinterpret_cast<const int4*>(Array(counting(256)).data()), copied.data());
  EXPECT(copied.read()[0] == 255 && copied.read()[63] == 3);
}

void test_waiting() {
  const Array<int> state(2);
  count_under_lock<<<4, 64>>>(state.data(), state.data() + 1);
  EXPECT(state.read()[1] == 256);

  const Array<int> flags(6 * 40 + 1);
  pass_backwards<<<6, 40>>>(flags.data());
  EXPECT(flags.read()[0] == 240);

  const Array rotated(counting(20 * 64));
  int* data = rotated.data();
  int rounds = 3;
  void* arguments[] = {static_cast<void*>(&data), &rounds};
  EXPECT(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_over_grid), 20, 64, arguments) == cudaSuccess);
  EXPECT(rotated.read()[0] == 195 && rotated.read()[1279] == 194);
}

}  // namespace

int main() {
  test_within_blocks();
  test_waiting();
  std::puts("passed");
}
