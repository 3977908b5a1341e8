// The sine demo's vertices, as they are stored, checked and timed.
#pragma once

#include "app/core/demo.h"
#include "kernels/sine/sine.h"

namespace kernelscope::sine {

Work work_of(const Wave& wave);
/// Returns the vertices as an array of shape [grid, grid, 4].
Array array_of(const Wave& wave, const std::vector<Vec4f>& vertices);
void check_vertices(const Wave& wave, double time, const std::vector<Vec4f>& vertices, Checks& checks);
void run_trials(Trials& trials);
std::unique_ptr<Workload> make_workload(const Frame& frame, const Wave& wave);
std::vector<Case> standard_cases(const Frame& frame);

}  // namespace kernelscope::sine
