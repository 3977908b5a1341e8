#include "kernels/histogram/counting.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope {
namespace {

constexpr int kBytesInLaunchGroup = 4096;

/// The simple kernel: one thread per byte, which adds atomically to a counter in global memory. Additions to the same
/// counter are serialized, so equal bytes wait for each other.
struct CountByte {
  ByteRows bytes;
  std::size_t first;
  ByteCounts* counts;

  KS_HOST_DEVICE void operator()(std::size_t thread) const {
    const std::size_t index = first + thread;
    const std::size_t place = index % bytes.length;
    unsigned long long& count = (*counts)[place % 4][bytes.first[(index / bytes.length * bytes.stride) + place]];
    atomic_add(count, 1ULL);
  }
};

}  // namespace

void count_bytes(Device device, Kernel kernel, const ByteRows& bytes, ByteCounts* counts) {
  fill_bytes(device, counts, 0, sizeof(ByteCounts));
  if (kernel == Kernel::kSimple) {
    constexpr double kCostOfWaiting = 500;  // a nanosecond for each byte, if they are all equal
    const Parts all{.count = static_cast<std::int64_t>(bytes.length * bytes.count),
                    .cost_each = kCostOfWaiting,
                    .group = kBytesInLaunchGroup};
    LaunchSizer().launch_all(device, kernel, all, [&](std::size_t first, std::size_t count) {
      for_each(device, "count bytes", count, CountByte{bytes, first, counts});
    });
  } else if (!device.is_gpu()) {
    count_on_cpu(bytes, *counts);
  } else if constexpr (kBuiltWithCuda) {
    count_tuned(device, bytes, counts);
  }
}

}  // namespace kernelscope
