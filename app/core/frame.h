#pragma once

#include <cstdint>
#include <limits>

#include "app/core/camera.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// The time step between frames that are not shown in real time: those run without a window ("headless"), stepped one
/// at a time or recorded.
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
  /// The budget for this step, in the units of Work::effort(). It is infinite without a window, so that results never
  /// depend on the machine's speed. In a window it starts at 0 and then follows the measured speed, so a demo must
  /// always do some minimum amount of work, even if the budget is 0.
  double allowance = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_paced() const { return allowance < std::numeric_limits<double>::infinity(); }
};

/// What one step did. The host divides it by the measured time.
struct Work {
  double amount = 0;
  const char* unit = "";  // plural, such as "pixels"
  /// The rough relative cost of one unit, for demos whose settings change that cost a lot.
  double cost = 1;
  /// The rate as measured by the demo itself, if it times its work separately from its painting.
  double own_rate = 0;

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
  float moved_x = 0;  // movement since the last frame, also in fractions of the view
  float moved_y = 0;
};

}  // namespace kernelscope
