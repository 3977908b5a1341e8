// The limits on what a live file's plan() may ask for. CUDA's limits are enforced on the CPU too, so that a file that
// runs there will also run on a GPU.
#pragma once

#include <string>

#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

/// Each throws InputError.
void require_sound(const Outline& outline);
void require_sound(const Launch& launch, const std::string& kernel);

}  // namespace kernelscope::live
