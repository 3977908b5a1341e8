#pragma once

#include "app/core/workload.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

/// The result must match exactly, except for a floating-point sum. `values` are in host memory.
void check_result(const std::string& name, Op op, Values values, Number actual, Checks& checks);

/// The result that lies in a device's buffer.
Number download_result(const Buffer<std::byte>& result, Type type);

/// Checks the frame's kernel on an array that is not aligned to 16 bytes. With the tuned kernel it checks the classic
/// variants too. The extreme value is put in turn at positions that a kernel might miss, and floats are also tried with
/// a NaN.
void check_variants(const Frame& frame, Type type, Op op, Checks& checks);

}  // namespace kernelscope::reduce
