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
  void load(const std::filesystem::path& file) final;
  void restart() final { sweep_.restart(); }
  void prepare(const Frame& frame) final;
  void step(const Frame& frame, Canvas& canvas) final;

  [[nodiscard]] Work work() const final { return work_; }
  Readouts report(const Frame& frame, const Canvas& canvas, double rate) final;
  Data results(const Canvas& canvas, std::string_view extension) final;
  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) final;
  std::unique_ptr<Workload> workload(const Frame& frame) final;

 protected:
  /// For the present parameters.
  [[nodiscard]] virtual Recipe<Pixel> recipe() const = 0;

  /// Adds --add-noise, whose default for a file is 0.
  void declare_noise(Parameters& parameters, double for_built_in_picture);
  /// For autotest(): runs `settings` on test pictures of each size, and on the last also band by band.
  void try_sizes(Trials& trials, const std::vector<Setting>& settings, const std::vector<Size>& sizes);

 private:
  const Picture& picture();
  void show(Picture picture);

  std::optional<Picture> picture_;  // empty until it is needed, since listing a demo should not paint one
  bool is_from_file_ = false;
  double noise_ = 0;

  std::unique_ptr<FilterInput<Pixel>> input_;
  bool is_input_new_ = true;
  Recipe<Pixel> recipe_;
  Sweep<Pixel> sweep_;
  Work work_;
  Readouts quality_;  // of the last finished sweep
  bool is_quality_stale_ = true;
};

/// For DemoInfo.
inline constexpr const char* kFilterOpens = "an image";
inline constexpr const char* kFilterGestures = "Drag the divider to compare. Zoom in to read the pixels.";
std::vector<std::string> filter_formats();

}  // namespace kernelscope
