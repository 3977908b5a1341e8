// Where NVIDIA's compilers and libraries are. The order is: what CUDACXX and CUDA_PATH name, the toolkit that built
// this program, the path, /usr/local/cuda, and the toolkit that tools/get-cuda puts in the user's cache. Nothing here
// starts a process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/os/shared_library.h"

namespace kernelscope {

/// Whether a shell would find the command, by its name or its path.
bool is_installed(const std::filesystem::path& command);

/// $XDG_CACHE_HOME/kernelscope, or ~/.cache/kernelscope. It may not exist yet.
std::filesystem::path cache_folder();

/// Each place where nvcc may be, existing or not, best first.
std::vector<std::filesystem::path> nvcc_candidates();

/// The first of those that can be run. Throws Unavailable, saying how to get one.
std::filesystem::path find_nvcc();

/// What to give dlopen for a library of the toolkit, such as libnvrtc.so.13, existing or not, best first. One is the
/// bare name, which the system searches for.
std::vector<std::filesystem::path> library_candidates(const std::string& file);

/// The first NVRTC of that major version that loads, ready to compile. Throws Unavailable, saying how to get one.
SharedLibrary open_nvrtc(int major);

/// Loads one of the toolkit's optional libraries, such as "cublas", in the major version of the CUDA that built this
/// program. It is never unloaded, because these libraries have exit handlers. Throws Unavailable.
const SharedLibrary& load_toolkit_library(const std::string& name);

}  // namespace kernelscope
