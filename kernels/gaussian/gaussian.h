// The Gaussian blur and its derivatives along x, of each channel, alpha too, at a cost that does not grow with a large
// sigma.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernels/filter/filter_job.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

/// Up to this sigma, a GPU's tuned kernel blurs on the tensor cores.
inline constexpr double kMaxBandedSigma = 10;

struct Gaussian {
  double sigma = 10;  // 0.5 to 200
  /// 1 and 2 give that derivative, times sigma to that power, plus 128.
  int order = 0;
  /// For an image with no alpha, which a derivative would otherwise leave half clear.
  bool stays_opaque = false;
};

/// The job must be the whole image, since every row depends on all the others. `scratch` is enlarged as needed.
void gaussian_blur(const FilterJob<Rgba8>& job, const Gaussian& gaussian, Buffer<float>& scratch);

/// Blurs alpha, and weights each color by its alpha; a derivative is that of the color so blurred. Where alpha
/// becomes 0, the color is black. `stays_opaque` is not needed.
void gaussian_blur(const FilterJob<Rgba16>& job, const Gaussian& gaussian, Buffer<Vec4f>& scratch);

/// Direct convolution; not rounded. It is quickest for pixels of one row after another.
class ReferenceGaussian {
 public:
  ReferenceGaussian(ReferenceImage image, const Gaussian& gaussian);

  std::array<double, 4> operator()(Position at);

 private:
  const std::array<double, 4>& blurred_down(int x);

  ReferenceImage image_;
  int order_;
  std::array<std::vector<double>, 3> taps_;  // of each order
  int row_ = -1;
  std::vector<double> row_weights_;                           // of the image's rows, for `row_`
  std::vector<std::optional<std::array<double, 4>>> column_;  // each blurred down, at `row_`
};

}  // namespace kernelscope
