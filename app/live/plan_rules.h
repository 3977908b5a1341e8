// What a plan may ask for. They are CUDA's limits on the CPU too, so that a file that runs there will run on a GPU.
#pragma once

#include <string>

#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

/// Each throws InputError.
void require_sound(const Outline& outline);
void require_sound(const Launch& launch, const std::string& kernel);

}  // namespace kernelscope::live
