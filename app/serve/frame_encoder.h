// Turns the window's frames into pictures for a browser to draw over what it has.
//
// A frame that has changed much goes as JPEG, in strips, so that both ends can share the work among their cores. A
// frame that has changed little goes as a PNG of just the changed pixels, the others being clear. Once the picture
// rests, those PNGs also replace what the last JPEG left, a band at a time, so that the browser ends up with every
// pixel exact and a slow link is never held up for long.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/data.h"

namespace kernelscope::serve {

using Clock = std::chrono::steady_clock;

/// Some whole rows of a frame.
struct Strip {
  int first_row = 0;
  std::string file;
};

struct Patch {
  Size frame;
  bool is_lossless = false;
  std::vector<Strip> strips;
};

class FrameEncoder {
 public:
  /// Returns nothing if the browser has the frame already.
  std::optional<Patch> encode(std::shared_ptr<const Picture> frame, Clock::time_point now);
  /// Reports how long a JPEG took from being sent to being drawn. The quality of the next ones is adjusted to that.
  void note_delay(Clock::duration delay);
  [[nodiscard]] int quality() const { return quality_; }

 private:
  static constexpr int kMaxQuality = 85;

  std::shared_ptr<const Picture> last_;
  Clock::time_point last_moved_;
  int exact_rows_ = 0;  // from the top
  int quality_ = kMaxQuality;
};

}  // namespace kernelscope::serve
