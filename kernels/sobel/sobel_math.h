// The arithmetic that the Sobel kernels share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/sobel/sobel.h"

namespace kernelscope {

/// Turns |Gx| + |Gy| into a grey level. It is in fixed point, so that every device rounds a half the same way.
class EdgeLevels {
 public:
  // The scale is rounded up, so that 5 × 0.7 reaches 3.5 although the nearest double to 0.7 is below it.
  explicit EdgeLevels(const Sobel& sobel)
      : scale_(static_cast<std::uint64_t>(std::ceil(sobel.scale * static_cast<double>(kOne)))), cutoff_(sobel.cutoff) {}

  [[nodiscard]] bool is_unscaled() const { return scale_ == kOne; }
  [[nodiscard]] KS_HOST_DEVICE int cutoff() const { return cutoff_; }

  [[nodiscard]] KS_HOST_DEVICE int scaled(unsigned gradient) const {
    return static_cast<int>(((gradient * scale_) + (kOne / 2)) / kOne);
  }
  [[nodiscard]] KS_HOST_DEVICE Grey8 clipped(int level) const {
    return static_cast<Grey8>(level < cutoff_ ? 0 : std::min(level, 255));
  }

 private:
  static constexpr std::uint64_t kOne = 1ULL << 44U;  // leaves 8 bits for the scale and 11 for the gradient

  std::uint64_t scale_;
  int cutoff_;
};

void detect_edges_on_cpu(const FilterJob<Grey8>& job, const EdgeLevels& levels);
void detect_edges_tuned(const FilterJob<Grey8>& job, const EdgeLevels& levels);

}  // namespace kernelscope
