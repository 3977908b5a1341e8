// Maps the addresses in a program's findings to lines and variable names in the user's source.
#pragma once

#include "app/check/program_cache.h"
#include "app/core/inspection.h"

namespace kernelscope::check {

/// Adds `results` to the inspection, with the source files that they name. Host addresses are resolved to lines, and
/// arrays are given their variables' names. Findings that then turn out to be duplicates are merged.
void add_located(Inspection& inspection, emulator::Results results, const CachedProgram& program);

/// The variable in such a line as `CHECK(cudaMalloc((void**)&d_a, bytes));`, or empty if the line does not show it
/// clearly.
std::string allocated_name(std::string_view line);

}  // namespace kernelscope::check
