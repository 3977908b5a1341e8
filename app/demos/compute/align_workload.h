#pragma once

#include "app/core/workload.h"
#include "kernels/align/aligner.h"

namespace kernelscope::align {

/// Times the sweep that finds the score and the end.
std::unique_ptr<Workload> make_workload(Device device, std::vector<Base> a, std::vector<Base> b,
                                        const Scoring& scoring);

}  // namespace kernelscope::align
