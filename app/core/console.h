// Messages for the user, which go to stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace kernelscope {

/// Always one line, whatever a file's name in it holds. Any thread may call it.
void say(std::string_view message);

/// The same, unless this run has said it before.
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
