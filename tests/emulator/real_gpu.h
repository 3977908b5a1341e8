// Runs a form's kernel on a real GPU, through the driver.
#pragma once

#include "app/os/shared_library.h"
#include "tests/emulator/forms.h"

namespace kernelscope::emulator {

/// Throws Unavailable if there is no driver, or if it fails.
inline std::vector<Word> results_on_gpu(const FormKernel& kernel) {
  static const SharedLibrary& driver = *new SharedLibrary("libcuda.so.1");
  const auto call = [](const char* name, auto... arguments) {
    if (const int error = driver.find<int(decltype(arguments)...)>(name)(arguments...))
      throw Unavailable(std::string(name) + " failed with error " + std::to_string(error));
  };
  void* context = nullptr;
  void* module = nullptr;
  void* function = nullptr;
  call("cuInit", 0);
  call("cuDevicePrimaryCtxRetain", &context, 0);
  call("cuCtxSetCurrent", context);
  call("cuModuleLoadData", &module, kernel.ptx.c_str());
  call("cuModuleGetFunction", &function, module, "form");

  const std::array bytes{8 * kernel.sources.size(), 8 * kernel.result_count(), 16 * kFormThreads};
  std::array<Word, 3> arrays{};
  std::array<void*, 3> arguments{};
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    call("cuMemAlloc_v2", &arrays.at(i), bytes.at(i) + 8);
    call("cuMemsetD8_v2", arrays.at(i), 0, bytes.at(i));
    arguments.at(i) = &arrays.at(i);
  }
  call("cuMemcpyHtoD_v2", arrays[0], kernel.sources.data(), bytes[0]);
  void* const none = nullptr;
  call("cuLaunchKernel", function, kFormBlocks, 1, 1, kFormBlockThreads, 1, 1, 0, none, arguments.data(), none);
  std::vector<Word> results(kernel.result_count());
  call("cuMemcpyDtoH_v2", results.data(), arrays[1], bytes[1]);
  for (const Word array : arrays) call("cuMemFree_v2", array);
  call("cuModuleUnload", module);
  return results;
}

}  // namespace kernelscope::emulator
