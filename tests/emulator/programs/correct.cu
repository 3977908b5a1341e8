// Correct kernels that look like mistakes. None of them may get a finding.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

#include "expect.cuh"

namespace cg = cooperative_groups;

constexpr int kBlocks = 40;
constexpr int kThreads = 96;
constexpr int kAll = kBlocks * kThreads;

__device__ unsigned index_in_grid() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

__device__ unsigned blocks_done;

__global__ void last_block_sums(int* parts, int* total) {
  __shared__ bool is_last;
  parts[index_in_grid()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(&blocks_done, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < kAll; i += blockDim.x) atomicAdd(total, parts[i]);
  if (threadIdx.x == 0) blocks_done = 0;
}

__global__ void under_a_lock(int* lock, int* total) {
  for (bool is_done = false; !is_done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *static_cast<volatile int*>(total) = *static_cast<volatile int*>(total) + 1;
    __threadfence();
    atomicExch(lock, 0);
    is_done = true;
  }
}

__global__ void down_a_chain(volatile int* flags, int* sums, int* total) {
  if (threadIdx.x == 0 && blockIdx.x > 0) {
    while (flags[blockIdx.x - 1] == 0) {
    }
    __threadfence();
  }
  __syncthreads();
  sums[index_in_grid()] =
      1 + (blockIdx.x > 0 ? sums[index_in_grid() - 1 - (2 * threadIdx.x)] + sums[threadIdx.x] - 1 : 0);
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  flags[blockIdx.x] = 1;
  if (blockIdx.x == gridDim.x - 1) *total = kThreads * sums[index_in_grid()];
}

__global__ void release_and_acquire(int* flag, int* total) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> is_ready(flag[0]);
  if (index_in_grid() == kAll - 1) {
    flag[1] = kAll;
    is_ready.store(1, cuda::memory_order_release);
  } else if (index_in_grid() == 0) {
    while (is_ready.load(cuda::memory_order_acquire) == 0) {
    }
    *total = flag[1];
  }
}

__global__ void across_the_grid(int* values, int* total) {
  for (int round = 1; round <= 2; ++round) {
    values[index_in_grid()] = round;
    cg::this_grid().sync();
    if (round == 1) atomicAdd(total, values[kAll - 1 - index_in_grid()]);
    cg::this_grid().sync();
  }
}

__global__ void swap_until_done(int* /*unused*/, int* total) {
  int old = *total;
  for (int expected = -1; old != expected;) {
    expected = old;
    old = atomicCAS(total, expected, expected + 1);
  }
}

__global__ void all_write_the_same(int* /*unused*/, int* total) { *total = kAll; }

__global__ void a_byte_each(int* words, int* total) {
  auto* bytes = reinterpret_cast<unsigned char*>(words);
  bytes[index_in_grid()] += 1;
  __syncthreads();
  atomicAdd(total, bytes[index_in_grid() ^ 1U]);
}

__global__ void halves_of_a_warp(int* /*unused*/, int* total) {
  __shared__ int values[kThreads];
  const auto half = cg::tiled_partition<16>(cg::this_thread_block());
  values[threadIdx.x] = 1;
  half.sync();
  atomicAdd(total, values[threadIdx.x ^ 15U]);
}

__global__ void producer_and_consumer(int* /*unused*/, int* total) {
  __shared__ int values[32];
  if (threadIdx.x < 32) {
    values[threadIdx.x] = 3;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    atomicAdd(total, values[63 - threadIdx.x]);
  }
}

__global__ void ends_early(int* /*unused*/, int* total) {
  __shared__ int values[48];
  if (threadIdx.x >= 48) return;
  values[threadIdx.x] = 2;
  __syncthreads();
  atomicAdd(total, values[47 - threadIdx.x]);
}

// The optimizer makes one store of these two.
__global__ void stores_and_ends_early(int* out, int* total) {
  __shared__ int values[48];
  if (threadIdx.x >= 48) {
    out[index_in_grid()] = 0;
    return;
  }
  values[threadIdx.x] = 2;
  __syncthreads();
  atomicAdd(total, values[0]);
  out[index_in_grid()] = values[1];
}

__global__ void with_wide_tiles(int* /*unused*/, int* total) {
  __shared__ cg::block_tile_memory<128> scratch;  // which cards before Ampere need
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
  if (threadIdx.x < 64)
    atomicAdd(total, cg::reduce(tile, threadIdx.x < 3 ? 1 : 0, cg::plus<int>()) * (threadIdx.x % 2));
}

__global__ void drops_what_it_loads(int* /*unused*/, int* total) {
  __shared__ int values[kThreads];
  if (threadIdx.x < 48) values[threadIdx.x] = 2;
  __syncthreads();
  const int other = __shfl_xor_sync(0xFFFFFFFF, 3 * values[threadIdx.x], 1);
  atomicAdd(total, threadIdx.x < 48 ? other / 3 : 0);
}

struct Padded {
  char small;
  double large;
  int last;
};

__global__ void fill_members(Padded* all) {
  all[index_in_grid()].small = 1;
  all[index_in_grid()].large = 0;
  all[index_in_grid()].last = 0;
}

__global__ void copy_with_padding(const Padded* all, Padded* copies, int* total) {
  __shared__ Padded tile[kThreads];
  tile[threadIdx.x] = all[index_in_grid()];
  __syncthreads();
  copies[index_in_grid()] = tile[threadIdx.x ^ 1U];
  atomicAdd(total, tile[threadIdx.x].small + tile[threadIdx.x].last);
}

__global__ void with_cub(int* /*unused*/, int* total) {
  using Sort = cub::BlockRadixSort<int, kThreads, 2>;
  using Scan = cub::BlockScan<int, kThreads>;
  __shared__ union {
    Sort::TempStorage sort;
    Scan::TempStorage scan;
  } storage;
  int keys[2] = {1 + static_cast<int>(threadIdx.x), 0};
  Sort(storage.sort).Sort(keys);
  __syncthreads();
  int count = 0;
  Scan(storage.scan).InclusiveSum((keys[0] > 0 ? 1 : 0) + (keys[1] > 0 ? 1 : 0), count);
  if (threadIdx.x == kThreads - 1) atomicAdd(total, count);
}

namespace {

template <typename T>
T* allocate() {
  T* array = nullptr;
  cudaMalloc(&array, kAll * sizeof(T));
  return array;
}

/// Each kernel adds up to the number of threads.
int total_of(const auto& launch) {
  int* scratch = allocate<int>();
  int* total = allocate<int>();
  cudaMemset(scratch, 0, kAll * sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  launch(scratch, total);
  int result = 0;
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  return result;
}

}  // namespace

#define RUN(kernel) EXPECT(total_of([](int* a, int* b) { (kernel)<<<kBlocks, kThreads>>>(a, b); }) == kAll)

int main() {
  RUN(last_block_sums);
  RUN(under_a_lock);
  EXPECT(total_of([](int* a, int* b) { down_a_chain<<<kBlocks, kThreads>>>(a, allocate<int>(), b); }) == kAll);
  RUN(release_and_acquire);
  EXPECT(total_of([](int* a, int* b) {
           void* arguments[] = {static_cast<void*>(&a), static_cast<void*>(&b)};
           cudaLaunchCooperativeKernel(across_the_grid, kBlocks, kThreads, arguments);
         }) == kAll);
  RUN(swap_until_done);
  RUN(all_write_the_same);
  RUN(a_byte_each);
  RUN(halves_of_a_warp);
  RUN(producer_and_consumer);
  RUN(ends_early);
  RUN(stores_and_ends_early);
  EXPECT(total_of([](int* a, int* b) { with_wide_tiles<<<kBlocks, 128>>>(a, b); }) == kAll);
  RUN(drops_what_it_loads);
  EXPECT(total_of([](int*, int* total) {
           auto* all = allocate<Padded>();
           fill_members<<<kBlocks, kThreads>>>(all);
           copy_with_padding<<<kBlocks, kThreads>>>(all, allocate<Padded>(), total);
         }) == kAll);
  RUN(with_cub);
  return passed();
}
