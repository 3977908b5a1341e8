// The three ways in which running a kernel can fail.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace kernelscope::emulator {

/// The text is not PTX, or it needs something that the emulator lacks. The emulator never guesses what it means.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked for a launch to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the launch was cancelled") {}
};

/// A mistake in a kernel, and where it happened.
struct Finding {
  enum class Kind : std::uint8_t { kOutOfBounds, kInvalidPointer, kMisaligned, kAssert, kTrap, kEndless, kBadLaunch };

  Kind kind = Kind::kOutOfBounds;
  std::string message;
  std::string kernel;
  std::string file;  // empty if the kernel was compiled without line information
  int line = 0;
  std::array<unsigned, 3> block{};
  std::array<unsigned, 3> thread{};
  int count = 1;  // how often it happened

  [[nodiscard]] bool is_repeat_of(const Finding& other) const {
    return kind == other.kind && kernel == other.kernel && file == other.file && line == other.line &&
           (line != 0 || message == other.message);
  }
  [[nodiscard]] const char* kind_name() const;
  /// In the form of a compiler's error, so that editors can jump to the line.
  [[nodiscard]] std::string text() const;
};

/// Ends a launch. An instruction throws it with only a message and a lane, and the warp adds the place.
class Fault : public std::runtime_error {
 public:
  Fault(Finding::Kind kind, const std::string& message, int faulty_lane = 0)
      : std::runtime_error(message), finding{.kind = kind, .message = message}, lane(faulty_lane) {}

  Finding finding;
  int lane;
};

}  // namespace kernelscope::emulator
