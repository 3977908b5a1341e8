// Checks in advance whether work will fit into memory. Waiting for an allocation to fail is not enough, because Linux
// grants host memory that it does not have, and later kills the process that uses it.
#pragma once

#include <cstddef>
#include <string>

#include "kernels/runtime/device.h"

namespace kernelscope {

/// The bytes that `device` could still give this process. On the host, that is the smallest of the amounts that the
/// system, the container and ulimit leave. In addition, the environment variable KERNELSCOPE_MEMORY_MIB limits the
/// total size of all Buffers.
std::size_t free_bytes(Device device);
/// Throws Unavailable, which names `what` and both amounts, unless `bytes` are free.
void require_free_memory(Device device, std::size_t bytes, const std::string& what);
/// Such as "3 MiB" or "1.5 GiB".
std::string format_bytes(std::size_t bytes);

}  // namespace kernelscope
