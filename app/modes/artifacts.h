#pragma once

#include <filesystem>
#include <string>

#include "app/core/checks.h"

namespace kernelscope {

/// Writes a failed check's actual and expected values and their difference as .npy, and those of a picture as
/// .png too. A check that is only one number has nothing to write.
void write_artifacts(const std::filesystem::path& folder, const std::string& demo, const Check& check);

}  // namespace kernelscope
