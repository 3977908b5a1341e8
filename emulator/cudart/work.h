// One piece of work for the device. A stream runs it at once, and a graph keeps it to run later.
#pragma once

#include "emulator/cudart/api.h"
#include "emulator/machine/launch.h"

namespace kernelscope::emulator::cudart {

struct KernelCall {
  const void* host_function = nullptr;
  Launch launch;
  std::vector<void*> arguments{};  // where each is in the launch's parameters
};

struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void()> run = [] {};
  std::shared_ptr<KernelCall> call{};  // only for a kernel
};

// Each of these checks its arguments, and keeps a copy of all that the work needs.

/// `arguments` points to each of the kernel's arguments.
Work kernel_work(const void* host_function, Launch launch, void** arguments);
Work copy_work(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
Work copy_work(const cudaMemcpy3DParms& copy);
Work memset_work(const cudaMemsetParams& fill);
Work host_work(cudaHostFn_t function, void* data);

inline Launch launch_of(dim3 grid, dim3 block, size_t shared_bytes) {
  return {.grid = {grid.x, grid.y, grid.z}, .block = {block.x, block.y, block.z}, .dynamic_shared_bytes = shared_bytes};
}

}  // namespace kernelscope::emulator::cudart
