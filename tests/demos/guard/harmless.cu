// A live file whose mistakes would do a real GPU no harm even if the guard missed them. Each overrun stays inside what
// CUDA allocates for its array, and each loop ends by itself after three seconds.
KS_PARAMETER(int, which, 0, 0, 99, "");

constexpr int kMark = 0x5A5A5A5A;

__constant__ int limits[32];
__constant__ int after_limits[32];

__global__ void global(int* data) { data[threadIdx.x + 1] = kMark; }                          // global
__global__ void constant(int* data) { data[0] = limits[threadIdx.x + 1] + after_limits[0]; }  // constant
__global__ void remember(int** table, int* data) { table[0] = data; }
__global__ void chasing(int* const* table) { table[0][threadIdx.x + 1] = kMark; }  // pointer from memory

__global__ void shared(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x + 1] = 1;  // shared
  __syncthreads();
  data[threadIdx.x] = tile[data[0] + 1];
}

__device__ __noinline__ int load(const int* from, int index) { return from[index]; }  // shared in a function
__global__ void calling(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = load(data, 0);
  __syncthreads();
  data[threadIdx.x] = load(tile, threadIdx.x + 1);
}

__device__ long nanoseconds() {
  long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void slow(int* data) {
  const long end = nanoseconds() + 3'000'000'000;
  while (threadIdx.x == 40 && nanoseconds() < end) continue;  // slow before a barrier
  __syncthreads();
  data[0] = 1;
}

__global__ void peek(int* data) { data[0] = data[32]; }

__device__ void plan(Gpu& gpu, Frame /*frame*/) {
  int* data = gpu.state<int>("data", 32);
  int** table = gpu.state<int*>("table", 1);
  // A GPU has shared memory to spare after the tile because the launch asks for more.
  constexpr unsigned kSpare = 256;
  switch (which) {
    case 0:  // global
      gpu.launch<global>(1, 32)(data);
      break;
    case 1:  // constant
      gpu.launch<constant>(1, 32)(data);
      break;
    case 2:  // pointer from memory
      gpu.launch<remember>(1, 1)(table, data);
      gpu.launch<chasing>(1, 32)(table);
      break;
    case 3:  // shared
      gpu.launch<shared>(1, 32, kSpare)(data);
      break;
    case 4:  // shared in a function
      gpu.launch<calling>(1, 32, kSpare)(data);
      break;
    case 5:  // slow before a barrier
      gpu.launch<slow>(8, 64)(data);
      break;
    default: gpu.launch<peek>(1, 1)(data);
  }
}
