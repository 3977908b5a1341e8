#pragma once

#include <functional>
#include <memory>

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/core/frame.h"
#include "kernels/runtime/timer.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope {

/// The frame's camera as a pinhole model that covers the whole view.
Pinhole pinhole_of(const Frame& frame);

/// Draws a picture that is expensive to render. If the whole picture would take too long for one frame of a window, it
/// shows an enlarged low-resolution version while the scene or view is changing. Once they stop changing, it renders
/// the full resolution one band of rows at a time.
class ProgressiveImage {
 public:
  using Paint = std::function<void(const Pinhole& view, ImageView<Rgba8> image)>;

  /// Marks the picture as out of date. Call it after any change except one of the view, which draw() detects itself.
  void invalidate() { is_out_of_date_ = true; }
  /// `image` must be the canvas's image layer, and have the same size as `view`.
  void draw(const Frame& frame, const Canvas& canvas, ImageView<Rgba8> image, const Pinhole& view, const Paint& paint);

  [[nodiscard]] const Pinhole& view() const { return view_; }
  /// How many rows, counted from the top, have been rendered at full resolution.
  [[nodiscard]] int sharp_rows() const { return sharp_rows_; }

 private:
  double pixel_budget(const Frame& frame);

  Pinhole view_;
  bool is_out_of_date_ = true;
  int sharp_rows_ = 0;
  Buffer<Rgba8> small_;
  Buffer<Rgba8> widened_;
  std::unique_ptr<Timer> timer_;
  double timed_pixels_ = 0;
  double pixel_budget_ = 0;
};

/// Checks that every pixel was painted. This works because the fill value of a poisoned canvas is not opaque.
void check_painted(const Canvas& canvas, Checks& checks);

}  // namespace kernelscope
