// Tells kernelscope, and the user, what the program has done. The caller holds the lock.
#pragma once

#include "emulator/report.h"

namespace kernelscope::emulator::cudart {

/// Read from the environment when it is first needed.
const Request& request();

void report_launch(const std::string& kernel);
void report_finding(const Finding& finding);
/// Exits with status 3. The program's exit handlers do not run, since they might call CUDA again.
[[noreturn]] void end_as_unsupported(const std::string& why);

}  // namespace kernelscope::emulator::cudart
