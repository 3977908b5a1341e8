#include "kernels/histogram/counting.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// The simple kernel: one thread per byte, which adds atomically to a counter in global memory. Additions to the same
/// counter are serialized, so equal bytes wait for each other.
struct CountByte {
  ByteRows bytes;
  ByteCounts* counts;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const std::size_t place = index % bytes.length;
    unsigned long long& count = (*counts)[place % 4][bytes.first[(index / bytes.length * bytes.stride) + place]];
    atomic_add(count, 1ULL);
  }
};

}  // namespace

void count_bytes(Device device, Kernel kernel, const ByteRows& bytes, ByteCounts* counts) {
  fill_bytes(device, counts, 0, sizeof(ByteCounts));
  if (kernel == Kernel::kSimple) {
    for_each(device, "count bytes", bytes.length * bytes.count, CountByte{bytes, counts});
  } else if (!device.is_gpu()) {
    count_on_cpu(bytes, *counts);
  } else if constexpr (kBuiltWithCuda) {
    count_tuned(device, bytes, counts);
  }
}

}  // namespace kernelscope
