// What a user's kernels print. It must neither flood the terminal nor get into a --json document.
#pragma once

#include <array>
#include <string>

#include "app/os/scratch.h"

namespace kernelscope::live {

inline constexpr int kPrintsPerFrame = 256;

/// Takes over standard output and error, to which CUDA writes printf's and assert's text, for as long as it lives.
class StdoutCapture {
 public:
  StdoutCapture();
  ~StdoutCapture();
  StdoutCapture(const StdoutCapture&) = delete;
  StdoutCapture& operator=(const StdoutCapture&) = delete;

  [[nodiscard]] std::string captured() const;

 private:
  ScratchFile file_;
  std::array<Descriptor, 2> originals_;
};

class Printout {
 public:
  /// Passes a frame's text on to stderr, until there has been too much.
  void add(const std::string& text);
  /// The start of the last frame's that printed.
  [[nodiscard]] const std::string& latest() const { return latest_; }

 private:
  std::string latest_;
  std::size_t lines_ = 0;
};

}  // namespace kernelscope::live
