// Reads from a cubin how many registers each thread of a kernel uses. PTX cannot tell, because its registers are
// virtual and ptxas allocates the real ones.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kernelscope::emulator::cudart {

/// The counts by each function's symbol. The map is empty if the cubin cannot be read.
std::map<std::string, int> register_counts(std::string_view cubin);

}  // namespace kernelscope::emulator::cudart
