// The registers that tell a thread where it is, such as %tid.x for threadIdx.x.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// Emits what puts the special register's value into a temporary. Returns nothing if there is none of that name.
std::optional<Value> read_special_register(Decoder& d, std::string_view name);

}  // namespace kernelscope::emulator
