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

ByteCounts reference_counts(ReferenceImage image) {
  ByteCounts counts{};
  for (int y = 0; y < image.height; ++y) {
    for (const auto [r, g, b, a] : std::span(image.row(y), image.width)) {
      for (int channel = 0; const int level : {r, g, b, a}) ++counts[channel++][level * kLevels / (image.white + 1)];
    }
  }
  return counts;
}

ReferenceEqualiser::ReferenceEqualiser(ReferenceImage image, int bins) : image_(image) {
  const int levels = image.white + 1;
  const int bin_width = bins == kLevels ? 1 : levels / bins;
  for (int channel = 0; const auto member : {&Rgba16::r, &Rgba16::g, &Rgba16::b}) {
    std::vector<double> up_to(levels / bin_width);
    for (int y = 0; y < image.height; ++y) {
      for (const Rgba16 pixel : std::span(image.row(y), image.width)) up_to[pixel.*member / bin_width] += pixel.a > 0;
    }
    std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
    const double pixels = up_to.back();
    const double lowest = pixels > 0 ? *std::ranges::upper_bound(up_to, 0.0) : 0;
    std::vector<double>& curve = curves_.at(channel++);
    for (int level = 0; level < levels; ++level)
      curve.push_back(lowest == pixels ? level : image.white * (up_to[level / bin_width] - lowest) / (pixels - lowest));
  }
}

std::array<double, 4> ReferenceEqualiser::operator()(Position at) const {
  const Rgba16 pixel = image_.at(at.x, at.y);
  if (pixel.a == 0) return {1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b, 0};
  return {curves_[0][pixel.r], curves_[1][pixel.g], curves_[2][pixel.b], static_cast<double>(pixel.a)};
}

}  // namespace kernelscope
