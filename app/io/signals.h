// What Ctrl-C, a closed pipe and a limit on file size do to the program.
#pragma once

#include <filesystem>

namespace kernelscope {

/// From now on, a signal to stop removes what is Unfinished, says so, and ends the process by that signal. A write to a
/// closed pipe, or past the limit on file size, fails like any other.
void handle_signals();

/// Marks a file for as long as it lives. There is one at a time.
class Unfinished {
 public:
  /// `file` must outlive it.
  explicit Unfinished(const std::filesystem::path& file);
  ~Unfinished();
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;
};

}  // namespace kernelscope
