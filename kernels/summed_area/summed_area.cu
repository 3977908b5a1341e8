#include "kernels/runtime/for_each.h"
#include "kernels/summed_area/summing.h"

namespace kernelscope {
namespace {

/// The simple kernel's first pass: one thread per row takes its prefix sum. The threads of a warp access 32 different
/// rows, so the accesses are not coalesced.
template <typename Sum>
struct SumAlongRow {
  ImageView<const Grey8> in;
  ImageView<Sum> table;

  KS_HOST_DEVICE void operator()(std::size_t row) const {
    const auto y = static_cast<int>(row);
    Sum sum = 0;
    for (int x = 0; x < in.width; ++x) table.at(x, y) = sum += in.at(x, y);
  }
};

/// The second pass: one thread per column takes its prefix sum. These accesses are coalesced.
template <typename Sum>
struct SumDownColumn {
  ImageView<Sum> table;

  KS_HOST_DEVICE void operator()(std::size_t column) const {
    const auto x = static_cast<int>(column);
    Sum sum = 0;
    for (int y = 0; y < table.height; ++y) table.at(x, y) = sum += table.at(x, y);
  }
};

/// A CPU is limited by memory, so this makes a single pass in memory order.
template <typename Sum>
void sum_areas_on_cpu(ImageView<const Grey8> in, ImageView<Sum> table) {
  SumAlongRow<Sum>{in, table}(0);
  for (int y = 1; y < in.height; ++y) {
    const Grey8* pixels = in.row(y);
    const Sum* above = table.row(y - 1);
    Sum* row = table.row(y);
    Sum sum = 0;
    for (int x = 0; x < in.width; ++x) row[x] = above[x] + (sum += pixels[x]);
  }
}

}  // namespace

template <typename Sum>
void sum_areas(Device device, Kernel kernel, ImageView<const Grey8> in, ImageView<Sum> table,
               [[maybe_unused]] Buffer<unsigned>& scratch) {
  if (kernel == Kernel::kSimple) {
    for_each(device, "sum along rows", in.height, SumAlongRow<Sum>{in, table});
    for_each(device, "sum down columns", in.width, SumDownColumn<Sum>{table});
  } else if (!device.is_gpu()) {
    sum_areas_on_cpu(in, table);
  } else if constexpr (kBuiltWithCuda) {
    sum_areas_tuned(device, in, table, scratch);
  }
}

template void sum_areas(Device, Kernel, ImageView<const Grey8>, ImageView<std::uint32_t>, Buffer<unsigned>&);
template void sum_areas(Device, Kernel, ImageView<const Grey8>, ImageView<std::uint64_t>, Buffer<unsigned>&);

}  // namespace kernelscope
