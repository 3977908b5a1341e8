// Which bytes of memory an instruction touches.
#pragma once

#include <optional>

#include "emulator/machine/kernel.h"

namespace kernelscope::emulator::guard {

struct Touch {
  const ptx::Operand* address = nullptr;
  Space space = Space::kGeneric;
  Access access = Access::kRead;
  Word bytes = 0;  // 0 if only `size_code` can say
  Word alignment = 1;
  /// PTX that puts the size into %ks_bytes. It may also put a stride, which has to be aligned too, into %ks_stride.
  std::string size_code{};
  bool is_collective = false;  // whether all the warp's lanes must make it, or none
};

/// The accesses that an instruction makes, of which there may be none. Returns std::nullopt if it accesses memory in a
/// way that the guard does not understand.
std::optional<std::vector<Touch>> touches_of(const ptx::Function& function, const ptx::Instruction& instruction);

}  // namespace kernelscope::emulator::guard
