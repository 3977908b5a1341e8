// Runs programs as a user would.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

using Words = std::vector<std::string>;

/// Whether `condition` came to hold within a time that even a busy machine does not need.
bool eventually(const std::function<bool()>& condition);

/// Is killed if it outlives this object.
class Process {
 public:
  /// `command` may begin with NAME=VALUE words. It sees no display unless one of them gives it.
  explicit Process(const Words& command, const std::filesystem::path& folder = ".");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit status; as a shell gives it, if a signal ended the process.
  int wait();
  [[nodiscard]] bool is_running();
  void signal(int number) const;
  /// So far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void reap(int options);

  std::unique_ptr<std::FILE, Close> out_{std::tmpfile()};
  std::unique_ptr<std::FILE, Close> err_{std::tmpfile()};
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Ended {
  int status = 0;
  std::string out;
  std::string err;
};

Ended run_to_end(const Words& command, const std::filesystem::path& folder = ".");

Words operator+(Words first, const Words& second);

}  // namespace kernelscope
