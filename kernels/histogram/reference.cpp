#include <algorithm>
#include <numeric>

#include "kernels/histogram/histogram.h"

namespace kernelscope {

ByteCounts reference_counts(const ByteRows& bytes) {
  ByteCounts counts{};
  for (std::size_t row = 0; row < bytes.count; ++row) {
    for (std::size_t i = 0; i < bytes.length; ++i) ++counts[i % 4][bytes.first[(row * bytes.stride) + i]];
  }
  return counts;
}

ReferenceEqualiser::ReferenceEqualiser(ImageView<const Rgba8> image, int bins) : image_(image) {
  const ByteCounts counts = reference_counts(ByteRows(image));
  const auto pixels = static_cast<double>(image.size().area());
  for (std::size_t channel = 0; channel < curves_.size(); ++channel) {
    std::vector<double> up_to(bins);
    for (int level = 0; level < kLevels; ++level)
      up_to[level * bins / kLevels] += static_cast<double>(counts[channel][level]);
    std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
    const double lowest = *std::ranges::upper_bound(up_to, 0.0);
    for (int level = 0; level < kLevels; ++level) {
      curves_[channel][level] =
          lowest == pixels ? level : 255 * (up_to[level * bins / kLevels] - lowest) / (pixels - lowest);
    }
  }
}

std::array<double, 4> ReferenceEqualiser::operator()(Position at) const {
  const Rgba8 pixel = image_.at(at.x, at.y);
  return {curves_[0][pixel.r], curves_[1][pixel.g], curves_[2][pixel.b], static_cast<double>(pixel.a)};
}

}  // namespace kernelscope
