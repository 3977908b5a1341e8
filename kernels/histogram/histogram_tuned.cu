// The tuned histogram. In the simple kernel, every thread adds atomically to one histogram in global memory, so equal
// bytes are serialized. Here each block counts into a private histogram in shared memory, and adds it to the global one
// at the end. Threads read the input in a grid-stride loop, with four coalesced 16-byte loads in flight.
//
// The private histogram has 32 counters for each level, one in each shared-memory bank, and the 32 lanes of a warp
// always use different banks. So there are no bank conflicts, whatever the data. Adjacent lanes go through the four
// bytes of a word in different orders, which lets each bank count just one of the four channels.
//
// A byte costs two instructions, and the kernel is memory-bound.
#include "kernels/histogram/counting.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope {
namespace {

constexpr int kThreads = 512;
#if __CUDA_ARCH__ == 750
constexpr int kMinResidentBlocks = 2;  // a multiprocessor of Turing holds only 1,024 threads
#else
constexpr int kMinResidentBlocks = 3;
#endif
constexpr int kLoads = 4;  // in flight, of 16 bytes each
constexpr int kPlaces = 4;
constexpr unsigned kLevelBytes = kWarpSize * sizeof(unsigned);

class Counters {
 public:
  __device__ Counters() {
    __shared__ unsigned counters[kLevels * kWarpSize];
    counters_ = counters;
    for (unsigned i = threadIdx.x; i < kLevels * kWarpSize; i += kThreads) counters[i] = 0;
    __syncthreads();
  }

  __device__ void add_byte(unsigned place, unsigned level) const {
    atomicAdd(&counters_[(level * kWarpSize) + bank_for(place)], 1);
  }

  __device__ void add_words(uint4 words) const {
#pragma unroll
    for (unsigned turn = 0; turn < kPlaces; ++turn) {
      const unsigned place = (threadIdx.x + turn) % kPlaces;
      const auto first = static_cast<unsigned>(__cvta_generic_to_shared(counters_ + bank_for(place)));
      const auto add = [&](unsigned word) {
        // The dot product picks the byte and makes its counter's address in one instruction.
        const unsigned address = __dp4a(word, kLevelBytes << (8 * place), first);
        asm volatile("red.shared.add.u32 [%0], 1;" ::"r"(address) : "memory");
      };
      add(words.x);
      add(words.y);
      add(words.z);
      add(words.w);
    }
  }

  __device__ void add_to(ByteCounts& counts) const {
    __syncthreads();
    for (unsigned i = threadIdx.x; i < kLevels * kPlaces; i += kThreads) {
      const unsigned level = i / kPlaces;
      unsigned long long sum = 0;
      for (unsigned bank = 0; bank < kWarpSize; bank += kPlaces)
        sum += counters_[(level * kWarpSize) + ((i + bank) % kWarpSize)];
      if (sum != 0) atomicAdd(&counts[i % kPlaces][level], sum);
    }
  }

 private:
  __device__ static unsigned bank_for(unsigned place) { return (threadIdx.x % kWarpSize / kPlaces * kPlaces) + place; }

  unsigned* counters_;
};

template <bool IsOneRow>
__global__ void __launch_bounds__(kThreads, kMinResidentBlocks) count_kernel(ByteRows bytes, ByteCounts* counts) {
  const Counters counters;
  const std::size_t in_row = bytes.length / sizeof(uint4);
  const auto load = [&](std::size_t index) {
    // An image has fewer than 2³² 16-byte words, and 32-bit division is far cheaper than 64-bit.
    const unsigned row = IsOneRow ? 0 : static_cast<unsigned>(index) / static_cast<unsigned>(in_row);
    return __ldg(reinterpret_cast<const uint4*>(bytes.first + (row * bytes.stride)) + (index - (row * in_row)));
  };
  const std::size_t thread = (blockIdx.x * kThreads) + threadIdx.x;
  const std::size_t threads = std::size_t{gridDim.x} * kThreads;
  const std::size_t end = in_row * bytes.count;
  std::size_t index = thread;
  for (; index + ((kLoads - 1) * threads) < end; index += kLoads * threads) {
    uint4 words[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; ++i) words[i] = load(index + (i * threads));
#pragma unroll
    for (const uint4& each : words) counters.add_words(each);
  }
  for (; index < end; index += threads) counters.add_words(load(index));

  for (std::size_t i = thread; i < bytes.count * sizeof(uint4); i += threads) {
    const std::size_t place = (in_row * sizeof(uint4)) + (i % sizeof(uint4));
    if (place < bytes.length)
      counters.add_byte(place % kPlaces, bytes.first[(i / sizeof(uint4) * bytes.stride) + place]);
  }
  counters.add_to(*counts);
}

}  // namespace

void count_tuned(Device device, const ByteRows& bytes, ByteCounts* counts) {
  const auto kernel = bytes.count == 1 ? count_kernel<true> : count_kernel<false>;
  const std::size_t rounds = bytes.length * bytes.count / (sizeof(uint4) * kThreads * kLoads);
  const auto blocks = std::clamp<std::size_t>(rounds, 1, resident_blocks(device, kernel, kThreads));
  launch("count bytes", [&] { kernel<<<blocks, kThreads>>>(bytes, counts); });
}

}  // namespace kernelscope
