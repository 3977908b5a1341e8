// The three ways in which running a kernel can fail.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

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

/// A stack trace of a program's host code, innermost call first, as addresses in its executable file.
using Callers = std::vector<std::uint64_t>;

/// What a message calls an array from cudaMalloc. The emulator does not know the name of the pointer, so code that can
/// read the user's source replaces these words later.
inline constexpr std::string_view kUnnamedArray = "an allocation";

/// A block's or a thread's index, as "(3, 0, 0)".
std::string text_of(const std::array<unsigned, 3>& index);

/// A mistake in a kernel, and where it happened.
struct Finding {
  enum class Kind : std::uint8_t {
    kOutOfBounds,
    kInvalidPointer,
    kMisaligned,
    kAssert,
    kTrap,
    kEndless,
    kBadLaunch,
    kUninitialized,  // this and the rest do not stop the kernel
    kRace,
    kBarrier,
  };

  /// Another place that has a part in the mistake.
  struct Note {
    std::string text{};  // empty if there is no such place
    std::string file{};
    int line = 0;
    Callers callers{};  // for a place in host code, in place of the file and line
  };

  Kind kind = Kind::kOutOfBounds;
  std::string message;
  std::string kernel;
  std::string file;  // empty if the kernel was compiled without line information
  int line = 0;
  std::array<unsigned, 3> block{};
  std::array<unsigned, 3> thread{};
  std::uint64_t count = 1;  // how often it happened
  Callers callers{};        // if it happened in host code
  Note other{};             // such as the other access of a race
  std::uint64_t array = 0;  // the address of the array in global memory that the message is about, if any
  Note allocation{};        // of that array
  std::string remedy{};     // what usually mends such a mistake

  /// Empty where the message says it all.
  static const char* usual_remedy(Kind kind);
  [[nodiscard]] bool stops_kernel() const { return kind < Kind::kUninitialized; }
  /// Whether `block` and `thread` mean anything.
  [[nodiscard]] bool has_thread() const { return !kernel.empty() && kind != Kind::kBadLaunch; }
  [[nodiscard]] bool is_repeat_of(const Finding& earlier) const;
  [[nodiscard]] const char* kind_name() const;
  /// In the form of a compiler's error, so that editors can jump to the line.
  [[nodiscard]] std::string text() const;
};

/// Ends a launch. An instruction throws it with only a message and a lane, and the warp adds the place.
class Fault : public std::runtime_error {
 public:
  Fault(Finding::Kind kind, const std::string& message, int faulty_lane = 0, std::uint64_t array = 0)
      : std::runtime_error(message),
        finding{.kind = kind, .message = message, .array = array, .remedy = Finding::usual_remedy(kind)},
        lane(faulty_lane) {}

  Finding finding;
  int lane;
};

}  // namespace kernelscope::emulator
