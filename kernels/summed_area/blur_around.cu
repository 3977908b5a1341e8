#include <cmath>

#include "kernels/runtime/for_each.h"
#include "kernels/summed_area/summed_area.h"

namespace kernelscope {
namespace {

template <typename Sum>
struct BlurPixel {
  ImageView<const Sum> table;
  Focus focus;
  ImageView<Grey8> out;

  [[nodiscard]] KS_HOST_DEVICE float mean_of_square(Position at, int radius) const {
    const auto up_to = [&](int x, int y) { return x < 0 || y < 0 ? 0 : table.at(x, y); };
    const int left = std::max(at.x - radius, 0) - 1;
    const int top = std::max(at.y - radius, 0) - 1;
    const int right = std::min(at.x + radius, table.width - 1);
    const int bottom = std::min(at.y + radius, table.height - 1);
    const Sum sum = up_to(right, bottom) - up_to(left, bottom) - up_to(right, top) + up_to(left, top);
    return static_cast<float>(static_cast<unsigned>(sum)) / static_cast<float>((right - left) * (bottom - top));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Position at = position_of(index, table.width);
    const auto radius = focus.radius_at<float>(at);
    const int inner = static_cast<int>(radius);
    const float mean = mean_of_square(at, inner);
    float raised = mean + 0.5F;  // so that the cast rounds
    const float excess = radius - static_cast<float>(inner);
    if (excess > 0) raised += excess * (mean_of_square(at, inner + 1) - mean);
    out.at(at.x, at.y) = static_cast<Grey8>(raised);
  }
};

}  // namespace

template <typename Sum>
void blur_around(Device device, ImageView<const Sum> table, const Focus& focus, ImageView<Grey8> out) {
  for_each(device, "blur around", table.size().area(), BlurPixel<Sum>{table, focus, out});
}

template void blur_around(Device, ImageView<const std::uint32_t>, const Focus&, ImageView<Grey8>);
template void blur_around(Device, ImageView<const std::uint64_t>, const Focus&, ImageView<Grey8>);

}  // namespace kernelscope
