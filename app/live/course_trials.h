#pragma once

#include "app/core/demo.h"

namespace kernelscope::live {

/// Runs every correct example that has a reference, at sizes that fit no tile. `chooser` is the parameter that picks
/// one.
void test_course(Trials& trials, std::string_view chooser);

}  // namespace kernelscope::live
