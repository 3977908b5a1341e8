#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernels/runtime/errors.h"

namespace kernelscope {

/// A file cannot be read until the user has set some parameters. The message names their flags; a window asks instead.
class NeedsSettings : public InputError {
 public:
  NeedsSettings(const std::string& message, std::string question, std::vector<std::string> parameters)
      : InputError(message), question_(std::move(question)), parameters_(std::move(parameters)) {}

  [[nodiscard]] const std::string& question() const { return question_; }
  /// The first takes text.
  [[nodiscard]] const std::vector<std::string>& parameters() const { return parameters_; }

 private:
  std::string question_;
  std::vector<std::string> parameters_;
};

}  // namespace kernelscope
