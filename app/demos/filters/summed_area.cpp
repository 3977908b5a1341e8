#include <cmath>

#include "app/demos/filters/filter_demo.h"
#include "app/demos/filters/filters.h"
#include "app/demos/filters/sums.h"
#include "app/demos/filters/workload.h"

namespace kernelscope {
namespace {

class SummedAreaDemo final : public FilterDemo<Grey8> {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("radius", radius_, {0, 256}, "The blur's radius far from the cursor").logarithmic();
    parameters.add("reach", reach_, {0.01, 2},
                   "How far from the cursor the blur is full, as a fraction of the diagonal");
    parameters.add("wide", is_always_wide_, "Sum in 64 bits even where 32 cannot overflow");
  }

  void prepare(const Frame& frame) override {
    FilterDemo::prepare(frame);
    table_.reserve(frame.device, picture().size, is_wide() || filtering().is_general());
  }

  Readouts report(const Frame& frame, const Canvas& canvas, double rate) override {
    Readouts readouts = FilterDemo::report(frame, canvas, rate);
    readouts.push_back({"bits", "Bits an entry", is_wide() ? 64.0 : 32.0});
    readouts.push_back({"total", "Sum of all pixels", static_cast<double>(table_.total())});
    return readouts;
  }

  Data results(const Canvas& canvas, std::string_view extension) override {
    return extension == ".npy" ? table_.download(is_wide()) : FilterDemo::results(canvas, extension);
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    FilterDemo::verify(frame, canvas, checks);
    table_.check(filtering().input_on_host().view(), checks);
  }

  void autotest(Trials& trials) override {
    try_sizes(trials, {{"radius", "5"}},
              {{1, 1}, {1, 37}, {37, 1}, {128, 16}, {4231, 3}, {4231, 131}, {3, 1201}, {259, 263}});
    try_sizes(trials, {{"radius", "2"}, {"wide", "on"}}, {{5, 3}, {261, 131}});
    try_sizes(trials, {{"radius", "256"}, {"reach", "0.01"}}, {{23, 19}});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    prepare(frame);
    if (filtering().is_general()) return FilterDemo::workload(frame);
    return summing_workload(frame, picture(), 0, is_wide());
  }

  std::vector<Case> cases(const Frame& frame) override {
    return {{"summed-area/4k",
             [frame] { return summing_workload(frame, built_in_picture(kBenchmarkSize), kUsualNoise, false); }}};
  }

 private:
  FilterSpec<Grey8> spec(const Frame& frame) override {
    const auto width = static_cast<float>(picture().size.width);
    const auto height = static_cast<float>(picture().size.height);
    const Focus focus{frame.cursor.x * width, frame.cursor.y * height, reach_ * std::hypot(width, height), radius_};
    const auto apply = [this, focus](const FilterJob<Grey8>& job) {
      table_.sum(job.kernel, job.in);
      table_.blur(focus, job.out);
    };
    return {.settings = {focus.x, focus.y, focus.reach, focus.radius, is_wide() ? 1.0 : 0.0},
            .apply = apply,
            .reference = pixel_by_pixel(reference_blur_around, focus),
            .tolerance = 0.51,
            .pixels_read = 4 * std::pow((2 * radius_) + 3, 2),
            .needs_whole_image = true,
            .apply_general = [this, focus](const FilterJob<Rgba16>& job) { table_.sum_and_blur(job, focus); }};
  }

  [[nodiscard]] double nanoseconds_a_pixel() const override { return 15; }

  bool is_wide() { return is_always_wide_ || needs_wide_sums(picture().size, picture().is_deep ? kWhite16 : kWhite8); }

  float radius_ = 24;
  float reach_ = 0.6F;
  bool is_always_wide_ = false;
  SumTable table_;
};

}  // namespace

DemoInfo summed_area_demo() {
  DemoInfo info = filter_info<SummedAreaDemo>(
      "summed-area", "Sums an image, so that any square costs four reads",
      "Each entry of the table is the sum of all pixels above and to its left. The view reads it to blur more the "
      "farther a pixel is from the cursor. The tuned kernel sums tiles first, so it writes the table once and never "
      "reads it; that write bounds it.");
  info.formats.insert(info.formats.begin(), ".npy");
  return info;
}

}  // namespace kernelscope
