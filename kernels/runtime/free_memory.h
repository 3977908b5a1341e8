// Whether work will fit. Linux grants host memory that it does not have, and later kills the process that uses it.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/runtime/device.h"

namespace kernelscope {

/// The bytes that `device` could still give this process. On the host that is the least that the system, the
/// container and ulimit leave. KERNELSCOPE_MEMORY_MIB in the environment caps the sum of all Buffers besides.
std::size_t free_bytes(Device device);
/// Throws Unavailable, which names `what` and both amounts, unless `bytes` are free.
void require_free_memory(Device device, std::size_t bytes, const std::string& what);
/// Such as "3 MiB" or "1.5 GiB".
std::string format_bytes(std::size_t bytes);

}  // namespace kernelscope
