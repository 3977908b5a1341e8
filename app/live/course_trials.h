#pragma once

#include "app/core/demo.h"

namespace kernelscope::live {

/// Runs the correct examples that have a reference, at sizes that fit no tile. `chooser` is the parameter that picks
/// one. The emulator gives the same results on every machine, so it runs only the last step of each ladder.
void test_course(Trials& trials, std::string_view chooser);

}  // namespace kernelscope::live
