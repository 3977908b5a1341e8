// What --input gives a live file.
#pragma once

#include <filesystem>

#include "app/io/data.h"
#include "app/live/fenced_memory.h"
#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

class Input {
 public:
  /// Throws InputError. `file` may be empty.
  Input(Device device, const std::filesystem::path& file);

  /// The first call decides whether the built-in picture is at half its size.
  void describe_in(PlanInputs& inputs, bool is_small);

 private:
  void take(const Picture& picture);

  Device device_;
  FencedMemory pixels_;
  Size size_;
  FencedMemory values_;
  std::vector<std::size_t> shape_;
};

}  // namespace kernelscope::live
