// A live file with a mistake for each value of `which`. NEVER run it unguarded on a real GPU: some would hang it.
// The first comment with a case's name marks the line that should be blamed.
#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

KS_PARAMETER(int, which, 0, 0, 99, "");

__constant__ int limits[4];
__device__ int counts[7];

__global__ void past_the_end(int* data) { data[(blockIdx.x * 32) + threadIdx.x + 1] = 1; }  // global
__global__ void before_the_start(int* data) { atomicAdd(data - 1, 1); }                     // header
__global__ void just_write(int* data) { *data = 1; }                                        // null
__global__ void shifted(int* data) { data[threadIdx.x] = 1; }                               // shifted argument
__global__ void constant(int* data) { data[0] = limits[threadIdx.x]; }                      // constant
__global__ void variable() { counts[threadIdx.x] = 1; }                                     // variable
__global__ void misaligned(int* data) { *reinterpret_cast<long*>(data + 1) = data[0]; }     // misaligned
__global__ void wide(float4* data) { data[threadIdx.x] = {}; }                              // misaligned argument
__global__ void failing(const int* data) { assert(data[0] == 1 || threadIdx.x != 5); }      // assert
__global__ void trapping() { asm volatile("trap;"); }                                       // trap
__global__ void far_away(int* data) { data[1L << 33] = 1; }                                 // far in other words
__global__ void write_to(int* const* data) { **data = 1; }                                  // write in other words
__global__ void point_to_constant(int** data) { *data = limits; }

__global__ void unrolled(int* data) {
  const int* own = data + (2L * threadIdx.x);
  const int first = own[0];
  const int last = own[2];  // second of a group
  data[threadIdx.x] = first + last;
}

__global__ void shared(int* data) {
  __shared__ int tile[32];
  __shared__ int next[32];
  next[threadIdx.x] = 0;
  tile[threadIdx.x + 1] = 1;  // shared
  __syncthreads();
  data[0] = tile[data[1]] + next[data[2]];
}

__global__ void neighbors(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1;
  __syncthreads();
  const int* own = tile + threadIdx.x;
  data[threadIdx.x] = own[0] + own[-1];  // shared loads
}

__global__ void dynamic(int* data) {
  extern __shared__ int words[];
  words[threadIdx.x] = 1;  // dynamic
  __syncthreads();
  data[0] = words[data[1]];
}

__global__ void local(int* data) {
  int own[8] = {};
  own[data[0] + 4000] = 1;  // local in other words
  data[1] = own[data[2]];
}

__device__ __noinline__ void store(int* to, int index) { to[index] = 1; }  // in a function
__global__ void calling(int* data) { store(data, 33 + threadIdx.x); }

__device__ __noinline__ int load(const int* from, int index) { return from[index]; }  // shared in a function
__global__ void calling_with_shared(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = load(data, 0);
  __syncthreads();
  data[threadIdx.x] = load(tile, threadIdx.x + 1);
}

__global__ void chasing(int* const* table) { table[0][threadIdx.x + 33] = 1; }  // pointer from memory
__global__ void remember(int** table, int* data) { table[0] = data; }

__global__ void either(int* one, int* other, int n) {
  for (int i = 0; i < n; ++i) {
    one[i + threadIdx.x] = other[0];  // swapped pointers
    int* const first = one;
    one = other;
    other = first;
  }
}

__global__ void copying(int* data) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(tile + threadIdx.x, data + 33 + threadIdx.x, sizeof(int));  // asynchronous copy
  __pipeline_commit();
  __pipeline_wait_prior(0);
  data[threadIdx.x] = tile[threadIdx.x];
}

__global__ void fragment(int* data) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, int> sums;
  nvcuda::wmma::fill_fragment(sums, 1);
  nvcuda::wmma::store_matrix_sync(data, sums, 16, nvcuda::wmma::mem_row_major);  // fragment in other words
}

__global__ void no_function(void (**table)()) { table[0](); }  // call

// NOLINTBEGIN(misc-no-recursion)
__device__ __noinline__ void descend(volatile int* data) {  // recursion in other words
  if (data[0] == 0) descend(data);
  data[1] = 1;
}
__device__ __noinline__ long fibonacci(int n) {  // endless calls
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
// NOLINTEND(misc-no-recursion)
__global__ void recursing(int* data) { descend(data); }
__global__ void branching(int* data) { data[0] = static_cast<int>(fibonacci(data[0] + 50)); }

__global__ void spinning(int* data) {
  while (threadIdx.x == 40 && atomicAdd(data, 0) == 0) continue;  // endless before a barrier
  __syncthreads();
  data[1] = 1;
}

__global__ void waiting(int* data) {
  while (blockIdx.x == 1 && atomicAdd(data, 0) == 0) continue;  // endless before a grid barrier
  cooperative_groups::this_grid().sync();
}

__global__ void counting_on(int* data) {
  for (int i = 1; data[0] == 0; ++i) data[i] = 0;  // loop that runs off its array
}

__global__ void deadlocked(int* data) {
  if (threadIdx.x < 16) data[0] = __shfl_sync(0xFFFFFFFF, data[1], 0);
  __syncthreads();  // deadlock in other words
  data[2] = 0;
}

__device__ void plan(Gpu& gpu, Frame /*frame*/) {
  int* data = gpu.state<int>("data", 64);
  int** table = gpu.state<int*>("table", 1);
  switch (which) {
    case 0:  // global
      gpu.launch<past_the_end>(2, 32)(data);
      break;
    case 1:  // header
      gpu.launch<before_the_start>(1, 1)(data);
      break;
    case 2:  // null
      gpu.launch<just_write>(1, 1)(nullptr);
      break;
    case 3:  // shifted argument
      gpu.launch<shifted>(1, 32)(data - 1);
      break;
    case 4:  // constant
      gpu.launch<constant>(1, 5)(data);
      break;
    case 5:  // variable
      gpu.launch<variable>(1, 8)();
      break;
    case 6:  // misaligned
      gpu.launch<misaligned>(1, 1)(data);
      break;
    case 7:  // misaligned argument
      gpu.launch<wide>(1, 1)(reinterpret_cast<float4*>(data + 2));
      break;
    case 8:  // assert
      gpu.launch<failing>(1, 32)(data);
      break;
    case 9:  // trap
      gpu.launch<trapping>(1, 1)();
      break;
    case 10:  // far in other words
      gpu.launch<far_away>(1, 1)(nullptr);
      break;
    case 11:  // write in other words
      gpu.launch<point_to_constant>(1, 1)(table);
      gpu.launch<write_to>(1, 1)(table);
      break;
    case 12:  // second of a group
      gpu.launch<unrolled>(1, 32)(data);
      break;
    case 13:  // shared
      gpu.launch<shared>(1, 32)(data);
      break;
    case 14:  // shared loads
      gpu.launch<neighbors>(1, 32)(data);
      break;
    case 15:  // dynamic
      gpu.launch<dynamic>(1, 32, 31 * sizeof(int))(data);
      break;
    case 16:  // local in other words
      gpu.launch<local>(1, 1)(data);
      break;
    case 17:  // in a function
      gpu.launch<calling>(1, 32)(data);
      break;
    case 18:  // shared in a function
      gpu.launch<calling_with_shared>(1, 32)(data);
      break;
    case 19:  // pointer from memory
      gpu.launch<remember>(1, 1)(table, data);
      gpu.launch<chasing>(1, 32)(table);
      break;
    case 20:  // swapped pointers
      gpu.launch<either>(1, 1)(gpu.state<int>("other", 99), data, 70);
      break;
    case 21:  // asynchronous copy
      gpu.launch<copying>(1, 32)(data);
      break;
    case 22:  // fragment in other words
      gpu.launch<fragment>(1, 32)(data);
      break;
    case 23:  // call
      gpu.launch<no_function>(1, 1)(reinterpret_cast<void (**)()>(table));
      break;
    case 24:  // recursion in other words
      gpu.launch<recursing>(1, 1)(data);
      break;
    case 25:  // endless calls
      gpu.launch<branching>(1, 1)(data);
      break;
    case 26:  // endless before a barrier
      gpu.launch<spinning>(2, 64)(data);
      break;
    case 27:  // endless before a grid barrier
      gpu.launch_cooperative<waiting>(2, 32)(data);
      break;
    case 28:  // loop that runs off its array
      gpu.launch<counting_on>(1, 1)(data);
      break;
    case 29:  // deadlock in other words
      gpu.launch<deadlocked>(1, 32)(data);
      break;
    default: break;
  }
}
