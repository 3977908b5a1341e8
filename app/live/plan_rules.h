// The limits on what a live file's plan() may ask for. CUDA's limits are enforced on the CPU too, so that a file that
// runs there will also run on a GPU.
#pragma once

#include <string>

#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

/// Each throws InputError.
/// The file's own code writes these records, and may have written anything. These put an end to each text in one.
void end_texts(Declared& declared);
void end_texts(Outline& outline);
void end_texts(Launch& launch);

void require_sound(const Outline& outline);
void require_sound(const Launch& launch, const std::string& kernel);

}  // namespace kernelscope::live
