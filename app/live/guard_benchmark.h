#pragma once

#include <map>

#include "app/core/workload.h"

namespace kernelscope::live {

/// Runs a frame of each of the course's correct examples, guarded; the baseline runs them unguarded. Its figures are
/// each example's ratio of the two, and their geometric mean. `sizes` are for the integer parameters of those names.
std::unique_ptr<Workload> guard_workload(Device device, Size view, const std::map<std::string, int>& sizes);

}  // namespace kernelscope::live
