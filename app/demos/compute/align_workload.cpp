#include "app/demos/compute/align_workload.h"

#include "app/demos/compute/align_checks.h"

namespace kernelscope::align {

std::unique_ptr<Workload> make_workload(Device device, std::vector<Base> a, std::vector<Base> b,
                                        const Scoring& scoring) {
  constexpr double kInstructionsInCell = 7;
  constexpr double kMaxCellsCheckedOnce = 4e9;
  struct State {
    std::vector<Base> a, b;
    std::map<Kernel, std::unique_ptr<Aligner>> aligners;
  };
  const double cells = cells_of(a, b);
  const auto bases = static_cast<double>(a.size() + b.size());
  const double simple_speed = device.is_gpu() ? 300 : 1;  // as a multiple of its speed on a CPU
  const auto state = std::make_shared<State>(State{std::move(a), std::move(b)});
  const auto run = [=](Kernel kernel) {
    std::unique_ptr<Aligner>& aligner = state->aligners[kernel];
    if (!aligner) aligner = std::make_unique<Aligner>(device, kernel, state->a, state->b, scoring);
    aligner->restart();
    while (!aligner->sweep().is_done()) aligner->advance(kCellsInLaunch);
  };
  const auto check = [=](Kernel kernel, Checks& checks) {
    Aligner& aligner = *state->aligners.at(kernel);
    while (!aligner.is_done()) aligner.advance(kCellsInLaunch);
    check_alignment(aligner, state->a, state->b, checks);
    if (cells <= kMaxCheckedCells) return;
    if (cells > kMaxCellsCheckedOnce * simple_speed) {
      checks.skip("the comparison with the other kernel, which would take too long");
      return;
    }
    const Kernel other = kernel == Kernel::kTuned ? Kernel::kSimple : Kernel::kTuned;
    run(other);
    checks.compare("the score and end of the other kernel",
                   compared(aligner.alignment().end, state->aligners.at(other)->alignment().end), 0);
  };
  return workload_of({.work = {cells, "cells"},
                      .run = run,
                      .check = check,
                      .demand = [=] { return Demand{bases, cells * kInstructionsInCell}; },
                      .has_simple_kernel = cells <= kMaxCheckedCells * simple_speed});
}

}  // namespace kernelscope::align
