#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "app/demos/filters/filter_spec.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope {

/// Applies a filter from the top of the image down, one pass after another. It can stop after any band of rows and
/// resume later.
template <typename Pixel>
class Sweep {
 public:
  /// Filters about `pixels` more, and at least a band, but not past the end of the last pass; the call after that
  /// starts again. Returns the pixels filtered.
  double advance(const FilterSpec<Pixel>& spec, const FilterJob<Pixel>& whole,
                 double pixels = std::numeric_limits<double>::infinity()) {
    const Size size = whole.in.size();
    double done = 0;
    do {
      const double min_rows = spec.needs_whole_image ? size.height : 1;
      const double rows = std::clamp<double>((pixels - done) / size.width, min_rows, size.height);
      const bool is_last = pass_ + 1 == spec.passes;
      FilterJob<Pixel> job = whole;
      if (pass_ > 0) job.in = between(pass_ - 1, whole).read_only();
      if (!is_last) job.out = between(pass_, whole);
      job.first_row = row_;
      job.end_row = std::min(row_ + round_up(static_cast<int>(rows), kBandRows), size.height);
      apply(spec, job);
      done += static_cast<double>(job.pixel_count());
      if (is_last) finished_rows_ = std::max(finished_rows_, job.end_row);
      row_ = job.end_row % size.height;
      if (row_ == 0) pass_ = (pass_ + 1) % spec.passes;
    } while (done < pixels && !is_at_start());
    return done;
  }

  /// Call it when the spec or the images change.
  void restart() { pass_ = row_ = finished_rows_ = 0; }
  [[nodiscard]] bool is_at_start() const { return row_ == 0 && pass_ == 0; }
  /// How many rows, counted from the top, already hold the result of the last pass.
  [[nodiscard]] int finished_rows() const { return finished_rows_; }

 private:
  /// A filter that needs the whole image does the same little work for each pixel at any setting.
  void apply(const FilterSpec<Pixel>& spec, const FilterJob<Pixel>& job) {
    if (spec.needs_whole_image) return spec.apply(job);
    // The simple and the general kernels read no more pixels than the reference does.
    constexpr double kCostOfRead = 16;
    const bool is_fast = job.kernel == Kernel::kTuned && !std::is_same_v<Pixel, Rgba16>;
    const double pixel_cost = is_fast ? kCostOfRead + spec.instructions : kCostOfRead * spec.pixels_read;
    const double width = job.in.width;
    const Parts rows{job.rows(), width * pixel_cost, width, kBandRows};
    sizer_.launch_all(job.device, job.kernel, rows, [&](std::int64_t first, std::int64_t count) {
      FilterJob<Pixel> band = job;
      band.first_row += static_cast<int>(first);
      band.end_row = band.first_row + static_cast<int>(count);
      spec.apply(band);
    });
  }

  ImageView<Pixel> between(int pass, const FilterJob<Pixel>& whole) {
    Image<Pixel>& image = between_passes_.at(pass % 2);
    if (image.size() != whole.in.size()) image = {whole.device, whole.in.size()};
    return image.view();
  }

  std::array<Image<Pixel>, 2> between_passes_;
  int pass_ = 0;
  int row_ = 0;
  int finished_rows_ = 0;
  LaunchSizer sizer_;
};

}  // namespace kernelscope
