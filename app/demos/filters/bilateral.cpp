#include "kernels/bilateral/bilateral.h"

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/npp.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

FilterSpec<Rgba8> spec_for(Bilateral bilateral, int passes) {
  const double taps = std::pow((2 * bilateral.radius) + 1, 2);
  return {.settings = {1.0 * bilateral.radius, bilateral.sigma_space, bilateral.sigma_color, 1.0 * passes},
          .passes = passes,
          .apply = [bilateral](const FilterJob<Rgba8>& job) { bilateral_filter(job, bilateral); },
          .reference = pixel_by_pixel(reference_bilateral, bilateral),
          .tolerance = 0.75,        // half a level of it is rounding
          .pixels_read = 4 * taps,  // each with an exponential
          .npp = npp_bilateral(bilateral),
          .instructions = 8 * taps,
          .apply_general = [bilateral](const FilterJob<Rgba16>& job) { bilateral_filter(job, bilateral); },
          // Each weight is accurate to 1e-5, and the rounding error of a float sum grows roughly as the square root of
          // its number of terms.
          .general_error = kWhite16 * (1e-5 + (0x1p-23 * std::sqrt(taps)))};
}

class BilateralDemo final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("radius", bilateral_.radius, {0, kMaxBilateralRadius},
                   "Pixels from the center of the square to its side");
    parameters.add("sigma-space", bilateral_.sigma_space, {0.1, 100}, "How far a neighbour may be and still count")
        .logarithmic();
    parameters.add("sigma-color", bilateral_.sigma_color, {0.005, 10}, "How unlike a neighbour may be and still count")
        .logarithmic();
    parameters.add("passes", passes_, {1, 16}, "How often to filter; several passes look painted");
    declare_noise(parameters, kUsualNoise / 2);
  }

  void autotest(Trials& trials) override {
    try_sizes(trials, {}, {{1, 1}, {1, 37}, {38, 1}, {33, 49}, {67, 53}});
    try_sizes(trials, {{"radius", "0"}}, {{19, 11}});
    try_sizes(trials, {{"radius", "2"}, {"sigma-color", "0.005"}, {"passes", "3"}}, {{53, 41}});
    try_sizes(trials, {{"radius", "7"}, {"sigma-space", "0.1"}}, {{35, 13}});
    try_sizes(trials, {{"radius", "32"}, {"sigma-space", "100"}, {"sigma-color", "10"}}, {{37, 9}, {5, 71}});
  }

  std::vector<Case> cases(const Frame& frame) override {
    return {scaled_case("bilateral/r5", frame, spec_for({}, 1), 512)};
  }

 private:
  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override { return spec_for(bilateral_, passes_); }
  [[nodiscard]] double nanoseconds_a_pixel() const override {
    return 0.8 * std::pow((2 * bilateral_.radius) + 1, 2) * passes_;
  }

  Bilateral bilateral_;
  int passes_ = 1;
};

}  // namespace

DemoInfo bilateral_demo() {
  return filter_info<BilateralDemo>(
      "bilateral", "Smooths an image and keeps its edges",
      "Each pixel becomes a mean of the square around it, weighted by how near and how alike each neighbour is. The "
      "tuned kernel holds columns of pixels in registers and spends eight instructions on a neighbour. Arithmetic "
      "bounds it, not memory.");
}

}  // namespace kernelscope
