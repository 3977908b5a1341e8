// Implements --watch.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

/// Runs this program with `arguments` but without --watch, and again whenever one of the files or of the sources'
/// headers is saved. A save stops a run that is still under way. Only a signal ends it.
[[noreturn]] void rerun_at_each_save(std::vector<std::string> arguments, std::span<const std::filesystem::path> sources,
                                     const std::filesystem::path& other_file = {});

}  // namespace kernelscope
