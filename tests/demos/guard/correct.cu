// A live file with the kinds of correct code that a guard could take for mistakes. Each kernel adds to the first state,
// so a frame that ran twice would show.
#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

KS_PARAMETER(int, which, 0, 0, 99, "");

__device__ int frames;
__constant__ int primes[4] = {2, 3, 5, 7};

__global__ void variables(int* data, const int* table) { data[0] += ++frames * table[primes[1]]; }

__global__ void shifted(int* before, const int* end, size_t bytes) {
  before[100 + threadIdx.x] +=
      1 + end[-1] + *reinterpret_cast<const int*>(reinterpret_cast<const char*>(before) + bytes);
}

struct Sizes {
  int values[9];
  int* to;
};
__global__ void indexed(Sizes sizes) { sizes.to[threadIdx.x] += sizes.values[threadIdx.x % 9]; }

__global__ void remember(int** table, int* data) { table[0] = data; }
__global__ void chasing(int* const* table, size_t index) { table[0][index] += 3; }

__device__ __noinline__ int sum_of(const int* values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i];
  return sum;
}
__global__ void spaces(int* data) {
  __shared__ int tile[32];
  extern __shared__ int words[];
  const int own[3] = {1, static_cast<int>(threadIdx.x), 3};
  tile[threadIdx.x] = words[threadIdx.x] = sum_of(own, 3) + sum_of(primes, 4);
  __syncthreads();
  data[threadIdx.x] += sum_of(threadIdx.x % 2 == 0 ? tile : words, 32) + sum_of(data + 128, 128) +
                       static_cast<int>(9 * sin(1e30 * own[1]));
}

struct Shape {
  __device__ virtual int sides() const { return 3; }
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};
__device__ __noinline__ int sides_of(const Shape& shape) { return shape.sides(); }
__global__ void virtuals(int* data) {
  const Shape triangle;
  const Square square;
  data[threadIdx.x] += sides_of(threadIdx.x % 2 == 0 ? triangle : square);
}

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recursing(int* data) { data[threadIdx.x] += fibonacci(threadIdx.x % 14); }

__global__ void heap(int* data) {
  volatile int* own = new int[4];
  own[threadIdx.x % 4] = 5;
  data[threadIdx.x] += own[threadIdx.x % 4];
  delete[] own;
}

__global__ void split_warps(int* data) {
  int sum = threadIdx.x;
  if (threadIdx.x % 32 > 28) return;
  for (int round = 0; round < 40; ++round) {
    if ((threadIdx.x + round) % 3 == 0) {
      for (int i = 0; i < round; ++i) sum = (3 * sum) + data[255];
      __syncwarp();
      sum += data[254];
    } else {
      __syncwarp();
    }
    if (threadIdx.x % 32 < 16) sum += __shfl_xor_sync(0xFFFF, sum, 1);
    __syncthreads();
  }
  data[threadIdx.x] += sum;
}

__global__ void __launch_bounds__(32, 4) whole_grid(int* data) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  data[grid.thread_rank()] += 1;
  grid.sync();
  data[128 + grid.thread_rank()] += data[127 - grid.thread_rank()];
}

__global__ void matrices(int* data) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) signed char ones[256];
  for (int i = threadIdx.x; i < 256; i += 32) ones[i] = 1;
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  fragment<accumulator, 16, 16, 16, int> sums;
  load_matrix_sync(a, ones, 16);
  load_matrix_sync(b, ones, 16);
  load_matrix_sync(sums, data, 16, mem_row_major);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(data, sums, 16, mem_row_major);
}

__global__ void copying(int* data) {
  __shared__ int4 tile[32];
  __pipeline_memcpy_async(tile + threadIdx.x, data + 128 + (4L * threadIdx.x), sizeof(int4), threadIdx.x % 2 * 8UL);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  data[threadIdx.x] += 1 + tile[threadIdx.x].w;
}

/// It needs nearly all the registers that a thread of so large a block can have.
__global__ void crowded(int* data) {
  int values[34];
#pragma unroll
  for (int i = 0; i < 34; ++i) values[i] = data[1 + ((threadIdx.x * i) % 255)] + i;
  for (int round = 0; round < 3 + data[1]; ++round) {
#pragma unroll
    for (int i = 0; i < 34; ++i) values[i] = (values[i] * values[(i + 7) % 34]) + data[2 + ((i * round) % 200)];
  }
  int sum = 1;
#pragma unroll
  for (const int value : values) sum ^= value;
  atomicAdd(data, sum | 1);
}

__device__ void plan(Gpu& gpu, Frame /*frame*/) {
  int* data = gpu.state<int>("data", 256);
  int** table = gpu.state<int*>("table", 1);
  switch (which) {
    case 0:  // variables
      gpu.launch<variables>(1, 1)(data, primes);
      break;
    case 1:  // pointers outside their array
      gpu.launch<shifted>(1, 32)(data - 100, data + 256, 300 * sizeof(int));
      break;
    case 2:  // indexed argument
      gpu.launch<indexed>(1, 32)({{1, 2, 3, 4, 5, 6, 7, 8, 9}, data});
      break;
    case 3:  // pointer from memory
      gpu.launch<remember>(1, 1)(table, data);
      gpu.launch<chasing>(1, 1)(table, 255);
      break;
    case 4:  // pointers into each space
      gpu.launch<spaces>(1, 32, 32 * sizeof(int))(data);
      break;
    case 5:  // virtual functions
      gpu.launch<virtuals>(1, 32)(data);
      break;
    case 6:  // recursion
      gpu.launch<recursing>(1, 32)(data);
      break;
    case 7:  // heap
      gpu.launch<heap>(1, 64)(data);
      break;
    case 8:  // split warps
      gpu.launch<split_warps>(1, 116)(data);
      break;
    case 9:  // grid barrier
      gpu.launch_cooperative<whole_grid>(4, 32)(data);
      break;
    case 10:  // tensor cores
      gpu.launch<matrices>(1, 32)(data);
      break;
    case 11:  // asynchronous copy
      gpu.launch<copying>(1, 32)(data);
      break;
    case 12:  // many registers
      gpu.launch<crowded>(1, 1023)(data);
      break;
    default: break;
  }
}
