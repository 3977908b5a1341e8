// Reads what only a kernel's machine code knows: how many registers a thread has. PTX uses as many as it likes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kernelscope::emulator::cudart {

/// By each function's symbol. Empty if the cubin cannot be read.
std::map<std::string, int> register_counts(std::string_view cubin);

}  // namespace kernelscope::emulator::cudart
