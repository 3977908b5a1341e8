#pragma once

#include <functional>
#include <memory>

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/core/frame.h"
#include "kernels/runtime/timer.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope {

/// The frame's camera, over its whole view.
Pinhole pinhole_of(const Frame& frame);

/// Keeps a costly picture on the canvas. If a window cannot afford it whole, it shows a small one enlarged while
/// things change, and sharpens that a band at a time once they rest.
class Sketcher {
 public:
  using Paint = std::function<void(const Pinhole& view, ImageView<Rgba8> image)>;

  /// For any change but one of the view.
  void spoil() { is_spoilt_ = true; }
  /// `image` is the canvas's, of the size of `view`.
  void draw(const Frame& frame, const Canvas& canvas, ImageView<Rgba8> image, const Pinhole& view, const Paint& paint);

  [[nodiscard]] const Pinhole& view() const { return view_; }
  /// From the top.
  [[nodiscard]] int sharp_rows() const { return sharp_rows_; }

 private:
  double pixel_budget(const Frame& frame);

  Pinhole view_;
  bool is_spoilt_ = true;
  int sharp_rows_ = 0;
  Buffer<Rgba8> small_;
  Buffer<Rgba8> widened_;
  std::unique_ptr<Timer> timer_;
  double timed_pixels_ = 0;
  double pixel_budget_ = 0;
};

/// A poisoned pixel is not opaque.
void check_painted(const Canvas& canvas, Checks& checks);

}  // namespace kernelscope
