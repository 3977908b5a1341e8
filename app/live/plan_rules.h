// The limits on what a live file's plan() may ask for. CUDA's limits are enforced on the CPU too, so that a file that
// runs there will also run on a GPU.
#pragma once

#include <string>

#include "app/live/prelude/live_records.h"

namespace kernelscope::live {

/// The file's own code writes these records, and may have written anything. These null-terminate each string in one.
void terminate_strings(Declared& declared);
void terminate_strings(Outline& outline);
void terminate_strings(Launch& launch);

/// These throw InputError if the record breaks a limit.
void require_valid(const Outline& outline);
void require_valid(const Launch& launch, const std::string& kernel);

}  // namespace kernelscope::live
