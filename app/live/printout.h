// What a user's kernels print. It must neither flood the terminal nor get into a --json document.
#pragma once

#include <array>
#include <string>

#include "app/os/scratch.h"

namespace kernelscope::live {

inline constexpr int kPrintsPerFrame = 256;

/// Captures standard output and standard error for as long as it lives, because that is where CUDA writes the text of a
/// kernel's printf.
class StdoutCapture {
 public:
  StdoutCapture();
  ~StdoutCapture();
  StdoutCapture(const StdoutCapture&) = delete;
  StdoutCapture& operator=(const StdoutCapture&) = delete;

  [[nodiscard]] std::string captured() const;
  /// Restores the streams, for a process that is about to end without running destructors. There is only one capture at
  /// a time.
  static void end_current();

 private:
  ScratchFile file_;
  std::array<Descriptor, 2> originals_;
};

class Printout {
 public:
  /// Passes a frame's text on to stderr, until there has been too much.
  void add(const std::string& text);
  /// The beginning of the text from the most recent frame that printed anything.
  [[nodiscard]] const std::string& latest() const { return latest_; }

 private:
  std::string latest_;
  std::size_t lines_ = 0;
};

}  // namespace kernelscope::live
