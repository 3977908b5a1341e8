#include "kernels/gaussian/gaussian.h"

#include <fmt/core.h>

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/npp.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

FilterSpec<Rgba8> spec_for(Gaussian gaussian) {
  const double taps = 11 * gaussian.sigma;
  const auto scratch = std::make_shared<Buffer<float>>();
  const auto wide_scratch = std::make_shared<Buffer<Vec4f>>();
  return {.settings = {gaussian.sigma, static_cast<double>(gaussian.order)},
          .apply = [gaussian, scratch](const FilterJob<Rgba8>& job) { gaussian_blur(job, gaussian, *scratch); },
          .reference = [gaussian](ReferenceImage image) { return ReferenceGaussian(image, gaussian); },
          .tolerance = gaussian.order == 2 ? 2 : 1.25,  // a level of it is rounding, once for each axis
          .pixels_read = taps * taps,
          .needs_whole_image = true,
          .npp = gaussian.order == 0 ? npp_gaussian(gaussian.sigma) : nullptr,
          // For each channel and axis. The tensor cores' work has no ceiling to compare with.
          .instructions = gaussian.order > 0 || gaussian.sigma > kMaxBandedSigma ? 46 * 4 * 2.0 : 0,
          .apply_general =
              [gaussian, wide_scratch](const FilterJob<Rgba16>& job) { gaussian_blur(job, gaussian, *wide_scratch); },
          // The fit's errors, which the quotient rule multiplies by up to 5 for each order where alpha falls steeply.
          .general_error = std::array{0.3, 1.5, 8.0}.at(gaussian.order),
          .blurs_alpha = true,
          .needs_opaque_input = gaussian.stays_opaque && gaussian.order > 0};
}

class GaussianDemo final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("sigma", gaussian_.sigma, {0.5, 200}, "The bell's standard deviation, in pixels").logarithmic();
    parameters.add("order", gaussian_.order, {0, 2}, "0 blurs; 1 and 2 show that derivative along x, around grey");
    declare_noise(parameters, 0);
  }

  void autotest(Trials& trials) override {
    // The tuned kernel changes its method after the sigmas 5 and 10.
    for (const char* sigma : {"10", "10.1"})
      try_sizes(trials, {{"sigma", sigma}}, {{1, 1}, {1, 37}, {38, 1}, {2179, 3}, {3, 2179}, {129, 33}, {33, 129}});
    for (const char* sigma : {"5", "6.2", "7.4", "8.7"}) try_sizes(trials, {{"sigma", sigma}}, {{99, 70}});
    for (const char* order : {"0", "1", "2"}) {
      try_sizes(trials, {{"sigma", "0.5"}, {"order", order}}, {{131, 37}});
      try_sizes(trials, {{"sigma", "3"}, {"order", order}}, {{67, 131}});
      try_sizes(trials, {{"sigma", "200"}, {"order", order}}, {{701, 2}, {2, 701}});
    }
  }

  std::vector<Case> cases(const Frame& frame) override {
    const auto with_sigma = [&](double sigma) {
      return scaled_case(fmt::format("gaussian/s{}", sigma), frame, spec_for({sigma}));
    };
    return {with_sigma(10), with_sigma(100), filter_case("gaussian/1080p", frame, spec_for(Gaussian()), kFullHd)};
  }

 private:
  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override { return spec_for(gaussian_); }
  [[nodiscard]] double nanoseconds_a_pixel() const override { return 10; }

  Gaussian gaussian_{.stays_opaque = true};  // the fast form gets only opaque pictures
};

}  // namespace

DemoInfo gaussian_demo() {
  return filter_info<GaussianDemo>(
      "gaussian", "Blurs an image smoothly, at any sigma",
      "A recursive filter runs each way along every column and row, so its cost does not depend on sigma. The simple "
      "kernel has a thread for each line. The tuned kernel cuts the lines into segments and carries the filter's state "
      "between them; arithmetic bounds it. Up to sigma 10 it convolves on the tensor cores instead.");
}

}  // namespace kernelscope
