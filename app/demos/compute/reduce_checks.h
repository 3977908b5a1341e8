#pragma once

#include "app/core/workload.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

/// Exact, but for a sum of floats. `values` are on the host.
void check_result(const std::string& name, Op op, Values values, Number actual, Checks& checks);

/// The result that lies in a device's buffer.
Number download_result(const Buffer<std::byte>& result, Type type);

/// The frame's kernel and, with the tuned one, the classic variants, on an array that is not aligned to 16 bytes. Its
/// extreme is in turn at places that a kernel might miss; floats get a NaN too.
void check_variants(const Frame& frame, Type type, Op op, Checks& checks);

}  // namespace kernelscope::reduce
