// How the program ends.
#pragma once

#include <cstdint>
#include <functional>

namespace kernelscope {

enum ExitStatus : std::uint8_t { kSuccess = 0, kFailed = 1, kBadInput = 2, kUnavailable = 3 };

/// Runs the whole of a command, and turns any error into one line and a status.
ExitStatus run_reporting_errors(const std::function<ExitStatus()>& command);

}  // namespace kernelscope
