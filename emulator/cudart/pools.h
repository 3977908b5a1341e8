// The pools that cudaMallocAsync takes its memory from.
#pragma once

namespace kernelscope::emulator::cudart {

/// Tells the pool that `pointer` came from, if there is one, that it has been freed.
void return_to_pool(const void* pointer);

}  // namespace kernelscope::emulator::cudart
