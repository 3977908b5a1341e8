// PTX for the fuzzer and the tests to damage, and a way to run whatever comes of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

std::vector<std::string> ptx_samples();

/// Runs each kernel of the text for a moment, with an array for each parameter. Returns the array's bytes. Throws
/// InputError if the text is refused or a kernel faults.
std::string run_ptx(std::string_view text);

}  // namespace kernelscope
