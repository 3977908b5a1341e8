// Findings and counters for a terminal. No control character of a user's gets into this text.
#pragma once

#include "app/core/inspection.h"

namespace kernelscope {

enum class Coloring : std::uint8_t { kPlain, kColored };

/// Colored only if stderr is a terminal, and NO_COLOR is not set.
Coloring coloring_of_stderr();

/// Each in the form of a compiler's error, with a blank line after it. Past the first few, they are only counted.
std::string findings_text(const Inspection& inspection, Coloring coloring);

/// A row of counters for each of the main kernels, with its hints. It is empty if nothing was counted.
std::string kernels_text(const Inspection& inspection, Coloring coloring);

/// The first lines of what a compiler or a program has printed, each with a line end.
std::string printed_text(std::string_view printed, std::size_t max_lines);

}  // namespace kernelscope
