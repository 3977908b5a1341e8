#pragma once

#include <cstdint>
#include <functional>

#include "app/core/camera.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/image.h"

namespace kernelscope {

/// The time step between frames that are not shown in real time: those run without a window ("headless"), stepped one
/// at a time or recorded.
inline constexpr double kFrameSeconds = 1.0 / 60;

/// Where the mouse last was over the view: the middle, when headless.
struct Cursor {
  float x = 0.5F;  // fractions of a 2D demo's image, or else of the view, from the top left
  float y = 0.5F;
  bool is_pressed = false;

  bool operator==(const Cursor&) const = default;
};

/// What one call of an AdvanceWork did.
struct WorkPiece {
  double amount = 0;
  bool is_last = false;  // whether it finished all that the demo wants done in this frame
};

/// Launches about `amount` more work, counted in any unit that grows with its time. It must make some progress even if
/// `amount` is 0.
using AdvanceWork = std::function<WorkPiece(double amount)>;

/// Optional work only repeats a finished result, so a window does it rarely if it would lag.
enum class WorkPriority : std::uint8_t { kNormal, kOptional };

class Pacer;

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
  Pacer* pacer = nullptr;  // the host's; only a window has one

  /// Whether somebody is watching, and can change the settings.
  [[nodiscard]] bool is_interactive() const { return pacer != nullptr; }
  /// For work that can stop and go on in a later frame; use it once in a step. Without a window it runs to its last
  /// piece, so that results never depend on the machine's speed. Returns the amount done.
  [[nodiscard]] double run_in_pieces(const AdvanceWork& advance, WorkPriority priority = WorkPriority::kNormal) const;
};

/// What one step did. The host divides it by the measured time.
struct Work {
  double amount = 0;
  const char* unit = "";  // plural, such as "pixels"
  /// The rate as measured by the demo itself, if it times its work separately from its painting.
  double own_rate = 0;
  /// The time of its kernels as measured by the demo itself, to be shown in place of the whole step's.
  double own_ms = 0;
  bool is_partial = false;  // whether the result is incomplete, until later steps have finished it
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
  /// What they do, for the window's help.
  [[nodiscard]] virtual const char* gestures() const = 0;

 protected:
  ~PointerHandler() = default;
};

}  // namespace kernelscope
