// Messages for the user, which go to stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace kernelscope {

/// Prints the message as one line, even if a file name in it contains line breaks. Any thread may call this.
void say(std::string_view message);

/// Like say(), but does nothing if this run has already printed the same message.
void say_once(const std::string& message);

/// Throws if anything that was printed on stdout could not be written.
void flush_output();

/// A bar that appears on a terminal once the work has taken a while, and is wiped when it ends.
class Progress {
 public:
  Progress(std::string what, int total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance();

 private:
  std::string what_;
  int total_;
  int done_ = 0;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace kernelscope
