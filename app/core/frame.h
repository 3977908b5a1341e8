#pragma once

#include <cstdint>
#include <limits>

#include "app/core/camera.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// Between frames that are not shown in real time: headless, stepped or recorded.
inline constexpr double kFrameSeconds = 1.0 / 60;

/// Where the mouse last was over the view: the middle, when headless.
struct Cursor {
  float x = 0.5F;  // fractions of a flat demo's image, or else of the view, from its top left
  float y = 0.5F;
  bool is_pressed = false;

  bool operator==(const Cursor&) const = default;
};

/// All that a demo knows of the world during one step.
struct Frame {
  Device device = Device::cpu();
  Kernel kernel = Kernel::kTuned;
  Size size{1280, 720};  // of the view, in pixels; never empty
  Camera camera;
  Framing framing;
  Cursor cursor;
  double time = 0;  // seconds
  std::uint64_t seed = 1;
  /// Show the present state, with any changed settings, but do not advance it.
  bool paused = false;
  /// False for a headless step whose picture nobody will see, and which need not paint one.
  bool is_seen = true;
  /// How much Work::effort fits into this step. Infinite when headless, so that results never depend on speed.
  /// In a window it follows the measured speed and starts at 0; always do a smallest slice.
  double allowance = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_paced() const { return allowance < std::numeric_limits<double>::infinity(); }
};

/// What one step did. The host divides it by the measured time.
struct Work {
  double amount = 0;
  const char* unit = "";  // plural, such as "pixels"
  double cost = 1;        // of one unit, roughly, where settings change that by much
  double own_rate = 0;    // from a demo that times its work apart from its painting

  [[nodiscard]] double effort() const { return amount * cost; }
};

/// The most bytes that a demo holds at once, roughly.
struct Footprint {
  double on_device = 0;
  double on_host = 0;
};

/// A gesture in the view that the camera does not use.
struct Pointer {
  enum class Gesture : std::uint8_t { kClick, kShiftDrag };

  Gesture gesture = Gesture::kClick;
  float x = 0;  // fractions of the view, from its top left
  float y = 0;
  float moved_x = 0;  // since the last frame, likewise
  float moved_y = 0;
};

}  // namespace kernelscope
