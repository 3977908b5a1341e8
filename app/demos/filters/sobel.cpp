#include "kernels/sobel/sobel.h"

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/npp.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

FilterSpec<Grey8> spec_for(Sobel sobel) {
  return {.settings = {sobel.scale, static_cast<double>(sobel.cutoff)},
          .apply = [sobel](const FilterJob<Grey8>& job) { detect_edges(job, sobel); },
          .reference = pixel_by_pixel(reference_edge, sobel),
          .npp = npp_sobel(),
          .apply_general = [sobel](const FilterJob<Rgba16>& job) { detect_edges(job, sobel); }};
}

class SobelDemo final : public FilterDemo<Grey8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("scale", sobel_.scale, {0, 255}, "Multiplies the gradient").logarithmic();
    parameters.add("cutoff", sobel_.cutoff, {0, 255}, "Results below this become black");
  }

  void autotest(Trials& trials) override {
    try_sizes(trials, {},
              {{1, 1}, {1, 37}, {37, 1}, {16, 4}, {17, 9}, {30, 5}, {47, 3}, {2049, 7}, {4231, 3}, {131, 67}});
    try_sizes(trials, {{"cutoff", "90"}}, {{67, 31}});
    try_sizes(trials, {{"scale", "0.7"}, {"cutoff", "12"}}, {{131, 29}});
    try_sizes(trials, {{"scale", "255"}}, {{35, 11}});
  }

  std::vector<Case> cases(const Frame& frame) override {
    return {filter_case("sobel/4k", frame, spec_for(Sobel()), kBenchmarkSize),
            filter_case("sobel/1080p", frame, spec_for(Sobel()), kFullHd, CopyOf::kRgbaImage)};
  }

 private:
  FilterSpec<Grey8> spec(const Frame& /*frame*/) override { return spec_for(sobel_); }
  [[nodiscard]] double nanoseconds_a_pixel() const override { return 2; }

  Sobel sobel_;
};

}  // namespace

DemoInfo sobel_demo() {
  return filter_info<SobelDemo>(
      "sobel", "Finds the edges in an image",
      "Each pixel becomes the slope of the grey image around it, from its eight neighbours. The tuned "
      "kernel moves 16 pixels in one access and works on two at a time, so memory bandwidth bounds it, "
      "as it does a plain copy.");
}

}  // namespace kernelscope
