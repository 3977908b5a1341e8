// Decides from the files' headers where to filter them, and how many at once.
#pragma once

#include "app/cli/options.h"
#include "app/core/file_filter.h"

namespace kernelscope {

/// The sum of the times, and the largest of the sizes. Nothing unless the demo is a FileFilter.
std::optional<FileCost> cost_of_files(const Options& options, std::span<const std::filesystem::path> files);

/// Turns --device=auto into the CPU if that would finish before a GPU had earned back the time it takes to start. The
/// choice depends only on the files and the number of cores, so a run repeats.
void avoid_slow_start(const FileCost& cost, MachineRequest& request);

}  // namespace kernelscope
