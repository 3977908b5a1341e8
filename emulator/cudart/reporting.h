// Tells kernelscope, and the user, what the program has done. The caller holds the lock.
#pragma once

#include "emulator/report.h"

namespace kernelscope::emulator::cudart {

/// Read from the environment when it is first needed.
const Request& request();

/// The stack trace of the current call, with only the frames in the program's own executable. It is empty if no report
/// is being written.
Callers program_callers();

void report(Results results);
inline void report_finding(const Finding& finding) { report({.findings = {finding}}); }
/// Exits with status 3. The program's exit handlers do not run, since they might call CUDA again.
[[noreturn]] void end_as_unsupported(const std::string& why);

}  // namespace kernelscope::emulator::cudart
