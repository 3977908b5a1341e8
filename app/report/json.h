// Findings and counters for scripts. docs/emulator.md describes the fields.
#pragma once

#include "app/core/json.h"
#include "emulator/analysis/results.h"

namespace kernelscope {

/// Adds the members "findings" and "kernels".
void add_results(Json& document, const emulator::Results& results);

}  // namespace kernelscope
