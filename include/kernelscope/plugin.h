// All that a demo built outside the tree needs; docs/plugins.md is the guide.
#pragma once

#include <vector>

#include "app/core/demo.h"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/random.h"

namespace kernelscope {

/// Goes up when a compiled plugin would no longer fit. A plugin's source keeps compiling.
inline constexpr int kInterfaceVersion = 3;

}  // namespace kernelscope

#define KERNELSCOPE_EXPORTED extern "C" __attribute__((visibility("default")))

/// Once in a plugin, outside any namespace, with a DemoInfo for each of its demos.
#define KERNELSCOPE_PLUGIN(...)                                                                         \
  KERNELSCOPE_EXPORTED const int kernelscope_interface_version = kernelscope::kInterfaceVersion;        \
  KERNELSCOPE_EXPORTED void kernelscope_demos(std::vector<kernelscope::DemoInfo>& demos) {              \
    demos = {__VA_ARGS__};                                                                              \
    for (kernelscope::DemoInfo & demo : demos) demo.runs_on_gpu = demo.runs_on_gpu && KERNELSCOPE_CUDA; \
  }
