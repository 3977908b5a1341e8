// Which demo a window gives a file to.
#pragma once

#include <span>

#include "app/core/runner.h"

namespace kernelscope {

/// In the order in which to try them: the present demo, if the file may suit it, and then the usual one for such files.
std::vector<const DemoInfo*> demos_for(const std::filesystem::path& file, const Runner& present,
                                       std::span<const DemoInfo> demos);

}  // namespace kernelscope
