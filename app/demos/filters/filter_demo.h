// What the image filters share: the picture, the split view, pacing, PSNR, checks and timing.
#pragma once

#include "app/core/demo.h"
#include "app/demos/filters/input.h"
#include "app/demos/filters/sweep.h"

namespace kernelscope {

/// `Pixel` is what the filter reads and writes: Rgba8, or Grey8.
template <typename Pixel>
class FilterDemo : public Demo {
 public:
  void load(const std::filesystem::path& file) override;
  void restart() override { sweep_.restart(); }
  void prepare(const Frame& frame) override;
  void step(const Frame& frame, Canvas& canvas) override;

  [[nodiscard]] Work work() const override { return work_; }
  Readouts report(const Frame& frame, const Canvas& canvas, double rate) override;
  Data results(const Canvas& canvas, std::string_view extension) override;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override;
  std::unique_ptr<Workload> workload(const Frame& frame) override;

 protected:
  /// For the present parameters.
  virtual Recipe<Pixel> recipe(const Frame& frame) = 0;

  /// Adds --add-noise, whose default for a file is 0.
  void declare_noise(Parameters& parameters, double for_built_in_picture);
  /// For autotest(): runs `settings` on test pictures of each size, and on the last also band by band.
  void try_sizes(Trials& trials, const std::vector<Setting>& settings, const std::vector<Size>& sizes);

  const Picture& picture();
  void show(Picture picture);
  /// After prepare().
  [[nodiscard]] const FilterInput<Pixel>& input() const { return *input_; }

 private:
  bool rests(const Frame& frame);

  std::optional<Picture> picture_;  // empty until it is needed, since listing a demo should not paint one
  bool is_from_file_ = false;
  double noise_ = 0;

  std::unique_ptr<FilterInput<Pixel>> input_;
  bool is_input_new_ = true;
  Recipe<Pixel> recipe_;
  Kernel kernel_ = Kernel::kTuned;  // of the sweep; the two may round differently
  Sweep<Pixel> sweep_;
  Work work_;
  int frames_at_rest_ = 0;
  Readouts quality_;  // of the last finished sweep
  bool is_quality_stale_ = true;
};

template <typename Filter>
DemoInfo filter_info(const char* name, const char* summary, const char* about) {
  return {.name = name,
          .summary = summary,
          .about = about,
          .gestures = "Drag the divider to compare. Zoom in to read the pixels.",
          .opens = "an image",
          .formats = {".png", ".jpg", ".bmp", ".ppm", ".pgm"},
          .best_frames = 60,  // for the plot of frame times
          .best_frames_on_cpu = 1,
          .takes_batches = true,
          .make = make_demo<Filter>,
          .extensions = {".png", ".jpg", ".bmp", ".ppm", ".pgm"}};
}

}  // namespace kernelscope
