// Findings and counters for scripts. docs/emulator.md describes the fields.
#pragma once

#include "app/core/json.h"
#include "app/report/sweep.h"

namespace kernelscope {

/// Adds the members "findings" and "kernels".
void add_results(Json& document, const emulator::Results& results);
/// Adds how the run has ended, and then its results.
void add_outcome(Json& document, const Outcome& outcome);
/// The whole document of a sweep, whose runs the caller has described in `runs`.
Json json_of_sweep(std::span<const Variant> variants, std::span<const Outcome> outcomes, const Json& runs);

}  // namespace kernelscope
