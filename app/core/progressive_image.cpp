#include "app/core/progressive_image.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/core/running_check.h"
#include "kernels/volume/shading.h"

namespace kernelscope {
namespace {

constexpr double kPaintingMs = 13;
constexpr double kFirstPixelsOnCpu = 2e4;
constexpr double kFirstPixelsOnGpu = 4e6;
/// On a busy CPU even a tiny picture can take long, because its threads wait for a core. Shrinking it further would
/// make it unrecognizable and no faster.
constexpr double kMinPixelBudget = 160 * 90;
/// Limits how fast the pixel budget grows, because a cheap band of empty sky says little about the next band's cost.
constexpr double kMaxBudgetGrowth = 1.3;

}  // namespace

Pinhole pinhole_of(const Frame& frame) {
  const CameraAxes axes = frame.camera.axes();
  const auto width = static_cast<float>(frame.size.width);
  const auto height = static_cast<float>(frame.size.height);
  const float focal = height / 2 / frame.camera.half_height();
  return {frame.size,
          focal,
          focal,
          (width - 1) / 2,
          (height - 1) / 2,
          {axes.right, -axes.up, axes.forward, frame.camera.eye}};
}

double ProgressiveImage::pixel_budget(const Frame& frame) {
  if (!timer_) {
    timer_ = std::make_unique<Timer>(frame.device);
    pixel_budget_ = frame.device.is_gpu() ? kFirstPixelsOnGpu : kFirstPixelsOnCpu;
  }
  if (!frame.is_interactive()) return INFINITY;
  if (const double pixels = std::exchange(timed_pixels_, 0); pixels > 0) {
    pixel_budget_ =
        std::min(pixels * kPaintingMs / timer_->milliseconds(), std::max(pixel_budget_, kMaxBudgetGrowth * pixels));
  }
  return std::max(pixel_budget_, kMinPixelBudget);
}

void ProgressiveImage::draw(const Frame& frame, const Canvas& canvas, ImageView<Rgba8> image, const Pinhole& view,
                            const Paint& paint) {
  const bool starts_over = std::exchange(is_out_of_date_, false) || view != view_ || canvas.is_new(LayerKind::kImage);
  if (starts_over) sharp_rows_ = 0;
  if (sharp_rows_ == image.height) return;
  view_ = view;
  const double budget = pixel_budget(frame);
  const auto timed_paint = [&](const Pinhole& part, ImageView<Rgba8> into) {
    timer_->start();
    paint(part, into);
    timer_->stop();
    timed_pixels_ = static_cast<double>(part.size.area());
  };

  // The reduction is rounded up to a multiple of 0.5, so that noise in the timing does not make the size flicker.
  const double reduction = std::ceil(2 * std::sqrt(static_cast<double>(view.size.area()) / budget)) / 2;
  if (starts_over && reduction > 1) {
    const auto reduced = [&](int side) { return static_cast<int>(std::ceil(side / reduction)); };
    const Size size{reduced(image.width), reduced(image.height)};
    small_.grow_to(frame.device, padded_area<Rgba8>(size));
    const ImageView<Rgba8> small{small_.data(), size.width, size.height};
    timed_paint(view.resized(size), small);
    enlarge(frame.device, small.read_only(), image, widened_);
    return;
  }
  const auto rows =
      static_cast<int>(std::clamp<double>(std::ceil(budget / image.width), 1, image.height - sharp_rows_));
  timed_paint(view.rows(sharp_rows_, rows), {image.row(sharp_rows_), image.width, rows});
  sharp_rows_ += rows;
}

void check_painted(const Canvas& canvas, Checks& checks) {
  if (!canvas.layer(LayerKind::kImage).is_shown()) return;
  const int width = canvas.layer(LayerKind::kImage).size.width;
  RunningCheck unpainted;
  for (const Rgba8 pixel : canvas.read<Rgba8>(LayerKind::kImage)) {
    const Position at = position_of(unpainted.count(), width);
    unpainted.add(pixel.a == 255 ? 0 : 1,
                  [&] { return fmt::format("[{}, {}], has alpha {} and should have 255", at.y, at.x, pixel.a); });
  }
  unpainted.report_count("pixels left unpainted", checks);
}

}  // namespace kernelscope
