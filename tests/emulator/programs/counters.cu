// Patterns of access whose counters are compared with those that Nsight Compute has measured, in nsight_counters.tsv.
// Each kernel is launched once, and makes one load and one store of the pattern in each thread.
#include <cuda_runtime.h>

enum Pattern : unsigned char {
  kAdjacent,
  kShifted,
  kStride2,
  kStride3,
  kStride8,
  kColumn,
  kPaddedColumn,
  kOneAddress,
  kPairs,
  kAlternating,
  kRowsOf8,
  kRowsOf16,
  kEights,
  kReversed,
  kScattered,
  kEveryThirdLane,
  kFirstFiveLanes,
  kPatterns,
};

constexpr unsigned kElements = 1100;

/// The element that a lane uses; kElements if it takes no part.
__device__ unsigned element_of(int pattern, unsigned lane) {
  switch (pattern) {
    case kShifted: return lane + 1;
    case kStride2: return 2 * lane;
    case kStride3: return 3 * lane;
    case kStride8: return 8 * lane;
    case kColumn: return 32 * lane;
    case kPaddedColumn: return 33 * lane;
    case kOneAddress: return 5;
    case kPairs: return lane / 2;
    case kAlternating: return 32 * (lane % 2);
    case kRowsOf8: return lane % 8;
    case kRowsOf16: return (lane % 16) + (lane / 16 * 64);
    case kEights: return lane / 8;
    case kReversed: return 31 - lane;
    case kScattered: return ((lane * lane * 37) + (lane * 11)) % 1021;
    case kEveryThirdLane: return lane % 3 == 0 ? 4 * lane : kElements;
    case kFirstFiveLanes: return lane < 5 ? lane : kElements;
    default: return lane;
  }
}

// The kernel's name holds the pattern, and the argument keeps the compiler from knowing it.
template <typename T, int Pattern>
__global__ void move(const T* in, T* out, int pattern) {
  __shared__ T tile[kElements];
  const unsigned element = element_of(pattern, threadIdx.x);
  if (element < kElements) tile[element] = in[element];
  __syncthreads();
  const unsigned again = element_of(pattern + (blockIdx.y * kPatterns), threadIdx.x);
  if (again < kElements) out[again] = tile[again];
}

template <typename T, int Pattern = 0>
void move_in_each_pattern(const void* in, void* out) {
  move<T, Pattern><<<3, 32>>>(static_cast<const T*>(in), static_cast<T*>(out), Pattern);
  if constexpr (Pattern + 1 < kPatterns) move_in_each_pattern<T, Pattern + 1>(in, out);
}

int main() {
  void* in = nullptr;
  void* out = nullptr;
  cudaMalloc(&in, kElements * sizeof(float4));
  cudaMalloc(&out, kElements * sizeof(float4));
  cudaMemset(in, 0, kElements * sizeof(float4));
  move_in_each_pattern<char>(in, out);
  move_in_each_pattern<float>(in, out);
  move_in_each_pattern<double>(in, out);
  move_in_each_pattern<float4>(in, out);
  return cudaDeviceSynchronize();
}
