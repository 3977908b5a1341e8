#include "app/demos/filters/workload.h"

#include "app/core/canvas.h"
#include "app/core/rotation.h"
#include "app/demos/filters/checks.h"
#include "app/demos/filters/sweep.h"

namespace kernelscope {
namespace {

template <typename Pixel>
class FilterWorkload final : public Workload {
 public:
  FilterWorkload(const Frame& frame, FilterSpec<Pixel> spec, const Picture& picture, double noise)
      : device_(frame.device),
        spec_(std::move(spec)),
        size_(picture.size),
        input_(device_, picture),
        images_(device_, 2 * padded_area<Pixel>(size_)) {
    input_.set_noise(noise, frame.seed);
    images_.fill({input_.pixels().pixels, padded_area<Pixel>(size_)});
  }

  void run(Kernel kernel) override { sweep_.advance(spec_, next_job(kernel)); }

  void verify(Kernel kernel, Checks& checks) override {
    const FilterJob<Pixel> job = next_job(kernel);
    fill_bytes(device_, job.out.pixels, kPixelPoison, bytes());
    sweep_.advance(spec_, job);
    std::vector<Pixel> result(padded_area<Pixel>(size_));
    copy_bytes(device_, result.data(), job.out.pixels, bytes());
    check_filter<Pixel>(spec_, kernel, input_, without_padding(std::move(result), size_), checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(size_.area()) * spec_.passes, "pixels"}; }
  [[nodiscard]] Demand demand() const override {
    return {2 * work().amount * sizeof(Pixel), work().amount * spec_.instructions};
  }

  std::vector<Baseline> baselines() override {
    const auto copy = [this] {
      const FilterJob<Pixel> job = next_job(Kernel::kTuned);
      copy_bytes(device_, job.out.pixels, job.in.pixels, bytes());
    };
    std::vector<Baseline> all{{"copy", copy}};
    if (spec_.npp && spec_.passes == 1 && device_.is_gpu())
      all.push_back({"npp", [this] { spec_.npp(next_job(Kernel::kTuned)); }});
    return all;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return padded_area<Pixel>(size_) * sizeof(Pixel); }

  FilterJob<Pixel> next_job(Kernel kernel) {
    Pixel* in = images_.next();
    FilterJob<Pixel> job = input_.job(kernel, {in + padded_area<Pixel>(size_), size_.width, size_.height});
    job.in.pixels = in;
    return job;
  }

  Device device_;
  FilterSpec<Pixel> spec_;
  Size size_;
  FilterInput<Pixel> input_;
  Rotation<Pixel> images_;  // each an input and then an output
  Sweep<Pixel> sweep_;
};

}  // namespace

template <typename Pixel>
std::unique_ptr<Workload> filter_workload(const Frame& frame, const FilterSpec<Pixel>& spec, const Picture& picture,
                                          double noise) {
  return std::make_unique<FilterWorkload<Pixel>>(frame, spec, picture, noise);
}

template <typename Pixel>
Case filter_case(std::string name, const Frame& frame, const FilterSpec<Pixel>& spec, int side) {
  return {std::move(name), [=] { return filter_workload(frame, spec, built_in_picture({side, side}), kUsualNoise); }};
}

Case scaled_case(const std::string& name, const Frame& frame, const FilterSpec<Rgba8>& spec, int side_on_cpu) {
  if (frame.device.is_gpu()) return filter_case(name, frame, spec, kBenchmarkSide);
  const std::string side = side_on_cpu == 1024 ? "1k" : std::to_string(side_on_cpu);
  return filter_case(name + "-" + side, frame, spec, side_on_cpu);
}

template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Grey8>&, const Picture&, double);
template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Rgba8>&, const Picture&, double);
template std::unique_ptr<Workload> filter_workload(const Frame&, const FilterSpec<Rgba16>&, const Picture&, double);
template Case filter_case(std::string, const Frame&, const FilterSpec<Grey8>&, int);
template Case filter_case(std::string, const Frame&, const FilterSpec<Rgba8>&, int);

}  // namespace kernelscope
