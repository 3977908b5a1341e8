#include "kernels/box/box.h"

#include <fmt/core.h>

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/npp.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

FilterSpec<Rgba8> spec_for(int radius, int passes) {
  const double side = (2.0 * radius) + 1;
  const auto scratch = std::make_shared<Buffer<ChannelSums>>();
  const auto wide_scratch = std::make_shared<Buffer<WeightedSums>>();
  return {
      .settings = {static_cast<double>(radius), static_cast<double>(passes)},
      .passes = passes,
      .apply = [radius, scratch](const FilterJob<Rgba8>& job) { box_blur(job, radius, *scratch); },
      .reference = pixel_by_pixel(reference_box_mean, radius),
      .tolerance = 0.5,  // the area is odd, so no mean ends in exactly a half
      .pixels_read = side * side,
      .npp = npp_box(radius),
      .apply_general = [radius, wide_scratch](const FilterJob<Rgba16>& job) { box_blur(job, radius, *wide_scratch); }};
}

class BoxDemo final : public FilterDemo<Rgba8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("radius", radius_, {0, kMaxBoxRadius}, "Pixels from the center of the square to its side")
        .logarithmic();
    parameters.add("passes", passes_, {1, 16}, "How often to blur; three passes are close to a Gaussian");
    declare_noise(parameters, 0);
  }

  void autotest(Trials& trials) override {
    try_sizes(trials, {}, {{1, 1}, {1, 37}, {38, 1}, {1031, 5}, {131, 67}});
    try_sizes(trials, {{"radius", "0"}}, {{19, 11}});
    try_sizes(trials, {{"radius", "1"}}, {{2051, 3}, {3, 1201}, {64, 17}});
    try_sizes(trials, {{"radius", "7"}, {"passes", "3"}}, {{53, 41}});
    // The tuned kernel changes its method after the radii 16, 63 and 127.
    try_sizes(trials, {{"radius", "16"}}, {{99, 70}});
    try_sizes(trials, {{"radius", "17"}}, {{1, 1}, {1031, 5}, {67, 41}});
    // A block slides its window down only in an image with more rows than a large GPU has room for blocks.
    try_sizes(trials, {{"radius", "18"}}, {{2, 9601}, {5, 3}});
    for (const char* radius : {"64", "127", "128"}) try_sizes(trials, {{"radius", radius}}, {{2, 5003}, {301, 3}});
    try_sizes(trials, {{"radius", "63"}}, {{1103, 3}, {3, 301}});
    try_sizes(trials, {{"radius", "100"}}, {{1901, 2}, {5, 701}});
    try_sizes(trials, {{"radius", "512"}}, {{1103, 2}, {23, 19}});
    try_sizes(trials, {{"radius", "64"}}, {{9, 333}});
  }

  std::vector<Case> cases(const Frame& frame) override {
    const auto with_radius = [&](int radius) {
      return scaled_case(fmt::format("box/r{}", radius), frame, spec_for(radius, 1));
    };
    return {with_radius(14), with_radius(100), filter_case("box/1080p", frame, spec_for(14, 1), kFullHd)};
  }

 private:
  FilterSpec<Rgba8> spec(const Frame& /*frame*/) override { return spec_for(radius_, passes_); }
  [[nodiscard]] double nanoseconds_a_pixel() const override { return 6.0 * passes_; }

  int radius_ = 14;
  int passes_ = 1;
};

}  // namespace

DemoInfo box_demo() {
  return filter_info<BoxDemo>(
      "box", "Blurs an image, at any radius",
      "Each pixel becomes the mean of the square around it. The simple kernel adds up a column and then "
      "a row, so it slows as the radius grows. The tuned kernel keeps running sums down the columns and "
      "a prefix sum along the row, so memory bandwidth bounds it. Up to radius 16 the tensor cores do the adding.");
}

}  // namespace kernelscope
