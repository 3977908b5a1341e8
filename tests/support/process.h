// Runs programs as a user would.
#pragma once

#include <filesystem>
#include <functional>

#include "app/os/subprocess.h"

namespace kernelscope {

Words operator+(Words first, const Words& second);

/// Whether `condition` came to hold within a time that even a busy machine does not need.
bool eventually(const std::function<bool()>& condition);

class Process : public Subprocess {
 public:
  /// `command` may begin with NAME=VALUE words. It sees no display unless one of them gives it.
  explicit Process(const Words& command, const std::filesystem::path& folder = ".")
      : Subprocess(Words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-C", folder.string()} + command) {}
};

struct Ended {
  int status = 0;
  std::string out;
  std::string err;
};

Ended run_to_end(const Words& command, const std::filesystem::path& folder = ".");

}  // namespace kernelscope
