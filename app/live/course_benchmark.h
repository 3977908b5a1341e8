#pragma once

#include "app/core/workload.h"

namespace kernelscope::live {

/// course/matmul times the last step of the matrix multiply beside cuBLAS, and guard/course the guard. The CPU has no
/// cases, because the emulator's time says nothing of a GPU's.
std::vector<Case> course_cases(const Frame& frame);

/// The workload of course/matmul, for matrices of any size and on any device.
std::unique_ptr<Workload> matmul_workload(Device device, int side);

}  // namespace kernelscope::live
