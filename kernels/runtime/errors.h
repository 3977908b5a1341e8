// The kinds of failure that callers tell apart. Any other exception means that the run broke.
#pragma once

#include <stdexcept>
#include <string>

namespace kernelscope {

/// The user's flags or files are wrong.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An input is larger than the program takes.
class PastLimit : public InputError {
 public:
  using InputError::InputError;
};

/// This machine cannot do what was asked: no such device, no display, too little memory.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// CUDA is unusable for the rest of this process, as after an illegal address.
class DeviceLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file and line in the source code. As a default argument, here() gives the location of the caller.
struct CallSite {
  const char* file;
  int line;

  static constexpr CallSite here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
  [[nodiscard]] std::string text() const { return std::string(file) + ":" + std::to_string(line); }
};

}  // namespace kernelscope
