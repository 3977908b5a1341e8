// What Ctrl-C, a closed terminal, a closed pipe and a limit on file size do to the program.
#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <mutex>

namespace kernelscope {

/// From now on, SIGINT, SIGTERM and SIGHUP run each AtStop, remove what is Unfinished, say so, and end the process by
/// that signal. A write to a closed pipe, or past the limit on file size, fails like any other.
void handle_signals();

/// From now on, SIGINT and SIGTERM end the process with status 0 after that clean-up, since that is how a server is
/// stopped.
void expect_signal_to_stop();

/// Never returns once such a signal has come. For a step that must not happen after it, such as replacing a file.
void wait_if_stopping();

/// For as long as it lives, has `action` run if the process is stopped, or if a library calls exit(). The action runs
/// on another thread, while the rest of the program goes on.
class AtStop {
 public:
  explicit AtStop(std::function<void()> action);
  ~AtStop();
  AtStop(const AtStop&) = delete;
  AtStop& operator=(const AtStop&) = delete;

 private:
  std::list<std::function<void()>>::iterator entry_;
};

/// While it exists, stopping the process at a signal is delayed.
class Uninterrupted {
 public:
  Uninterrupted();

 private:
  std::unique_lock<std::mutex> lock_;
};

/// While it exists, the file is removed if the process is stopped.
class Unfinished {
 public:
  explicit Unfinished(const std::filesystem::path& file);
  ~Unfinished();
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;

 private:
  std::list<std::filesystem::path>::iterator entry_;
};

}  // namespace kernelscope
