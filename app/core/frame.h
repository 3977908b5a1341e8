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
  /// Whether this is the run's final state, so that report() may take measurements that are too slow for every frame.
  bool is_final = false;
  /// How much work this step may do, in the units of Work::effort(). The host chooses it. It is infinite without a
  /// window, so that results never depend on the machine's speed. It may be 0, and a demo then does the least it can.
  double budget = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool has_budget() const { return budget < std::numeric_limits<double>::infinity(); }
  [[nodiscard]] double budget_or(double fixed_amount) const { return has_budget() ? budget : fixed_amount; }
};

/// What one step did. The host divides it by the measured time.
struct Work {
  double amount = 0;
  const char* unit = "";  // plural, such as "pixels"
  /// The rough relative cost of one unit, for demos whose settings change that cost a lot.
  double cost = 1;
  /// The rate as measured by the demo itself, if it times its work separately from its painting.
  double own_rate = 0;
  /// The time of its kernels as measured by the demo itself, to be shown in place of the whole step's.
  double own_ms = 0;
  bool is_partial = false;  // whether the result is incomplete, until later steps have finished it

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

class Parameters;

/// A demo also derives from this if it reacts to such gestures.
class PointerHandler {
 public:
  virtual void point(const Frame& frame, const Pointer& pointer, Parameters& parameters) = 0;

 protected:
  ~PointerHandler() = default;
};

}  // namespace kernelscope
