// Turns what a program has reported into the terms of the user's source.
#pragma once

#include "app/check/program_cache.h"
#include "app/core/inspection.h"

namespace kernelscope::check {

/// Puts `results` into the inspection, with the files that they name. A place in host code gets its line, and an array
/// its name. Findings that then prove to be repeats are merged.
void add_located(Inspection& inspection, emulator::Results results, const CachedProgram& program);

/// The variable in such a line as `CHECK(cudaMalloc((void**)&d_a, bytes));`, or empty if the line does not make it
/// plain.
std::string allocated_name(std::string_view line);

}  // namespace kernelscope::check
