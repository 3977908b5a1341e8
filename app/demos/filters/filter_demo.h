// What the image filters share: the picture, the split view, PSNR, checks and timing.
#pragma once

#include "app/core/demo.h"
#include "app/core/file_filter.h"
#include "app/demos/filters/filtering.h"

namespace kernelscope {

/// `Pixel` is what the filter's fast form reads and writes: Rgba8, or Grey8.
template <typename Pixel>
class FilterDemo : public Demo, public FileFilter {
 public:
  void load(const std::filesystem::path& file) override;
  void restart() override {
    if (filtering_) filtering_->restart();
  }
  void prepare(const Frame& frame) override;
  void step(const Frame& frame, Canvas& canvas) override;

  [[nodiscard]] Work work() const override { return work_; }
  Readouts report(const Frame& frame, const Canvas& canvas, double rate) override;
  Data results(const Canvas& canvas, std::string_view extension) override;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override;
  std::unique_ptr<Workload> workload(const Frame& frame) override;
  [[nodiscard]] FileCost cost_of(const std::filesystem::path& file) const override;

 protected:
  /// For the present parameters.
  virtual FilterSpec<Pixel> spec(const Frame& frame) = 0;
  /// Roughly how long the fast form of the filter takes per pixel on one CPU core.
  [[nodiscard]] virtual double nanoseconds_a_pixel() const = 0;

  /// Adds --add-noise, whose default for a file is 0.
  void declare_noise(Parameters& parameters, double for_built_in_picture);
  /// For autotest(): runs `settings` on opaque test pictures of each size. At the last size it also goes band by band,
  /// and then tries transparency at 8 and at 16 bits.
  void try_sizes(Trials& trials, const std::vector<Setting>& settings, const std::vector<Size>& sizes);

  [[nodiscard]] double noise() const { return noise_; }
  const Picture& picture();
  void show(Picture picture);
  /// After prepare().
  [[nodiscard]] const Filtering& filtering() const { return *filtering_; }

 private:
  std::optional<Picture> picture_;  // empty until it is needed, since listing a demo should not paint one
  bool is_from_file_ = false;
  double noise_ = 0;

  std::unique_ptr<FilteringOf<Pixel>> filtering_;
  bool needs_whole_image_ = false;
  Work work_;
  Readouts quality_;  // of the last finished sweep
  bool is_quality_stale_ = true;
};

DemoInfo filter_info(const char* name, const char* summary, const char* about, std::unique_ptr<Demo> (*make)());

template <typename Filter>
DemoInfo filter_info(const char* name, const char* summary, const char* about) {
  return filter_info(name, summary, about, make_demo<Filter>);
}

}  // namespace kernelscope
