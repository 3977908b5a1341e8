// --each and --sweep. No program can hold up or harm the others.
#pragma once

#include "app/check/program_run.h"

namespace kernelscope::check {

ExitStatus check_each(const Options& options);
ExitStatus check_sweep(const Options& options);

}  // namespace kernelscope::check
