// The functions that CUDA's driver gives to kernels: printf, assert, malloc, free, and launches of other kernels.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// The slots are in the caller's frame. Throws Unsupported if there is no such function.
void emit_library_call(Decoder& d, const std::string& name, const std::vector<Slot>& arguments,
                       const std::vector<Slot>& results);

}  // namespace kernelscope::emulator
