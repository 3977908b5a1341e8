#include "kernels/runtime/device.h"

#include <omp.h>

#include <algorithm>

#include "kernels/runtime/architectures.h"
#include "kernels/runtime/errors.h"
#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

Device& current_device() {
  thread_local Device device = Device::cpu();
  return device;
}

bool& debug_flag() {
  static bool on = false;
  return on;
}

#if KERNELSCOPE_CUDA
GpuInfo describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  KS_CUDA(cudaGetDeviceProperties(&properties, ordinal));
  int clock_khz = 0;
  KS_CUDA(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, ordinal));
  return {.ordinal = ordinal,
          .name = properties.name,
          .major = properties.major,
          .minor = properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .clock_khz = clock_khz,
          .memory_bytes = properties.totalGlobalMem,
          .cache_bytes = static_cast<std::size_t>(properties.l2CacheSize),
          .is_emulated = std::string_view(properties.name).starts_with("kernelscope emulator")};
}

std::string explain_no_gpu(cudaError_t status, int driver_version) {
  if (driver_version == 0) return "no NVIDIA driver is loaded; install one, or start the container with --gpus all";
  if (status == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver is older than this build's CUDA; update the driver, or build with an older toolkit";
  }
  return std::string("CUDA says '") + cudaGetErrorString(status) + "'; check nvidia-smi and CUDA_VISIBLE_DEVICES";
}

int architecture_of(const GpuInfo& gpu) { return (10 * gpu.major) + gpu.minor; }

std::string explain_no_code(const GpuInfo& gpu) {
  return gpu.name + " is an sm_" + std::to_string(architecture_of(gpu)) + " card, and this build is for sm_" +
         std::to_string(oldest_architecture()) + " and later; build afresh on this machine" +
         (CUDART_VERSION >= 13000 && architecture_of(gpu) < 75 ? ", with CUDA 12" : "");
}

CudaInventory take_inventory() {
  CudaInventory inventory;
  inventory.runtime_version = CUDART_VERSION;
  forgive(cudaDriverGetVersion(&inventory.driver_version));
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  forgive(status);
  if (status != cudaSuccess || count == 0) {
    inventory.why_none = explain_no_gpu(status, inventory.driver_version);
    return inventory;
  }
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const GpuInfo gpu = describe_gpu(ordinal);
    // A card with no code is left out, so that the demos run on another or on the CPU. The emulator was asked for by
    // name, so its first launch reports the mistake instead.
    if (gpu.is_emulated || architecture_of(gpu) >= oldest_architecture()) inventory.gpus.push_back(gpu);
  }
  if (inventory.gpus.empty()) inventory.why_none = explain_no_code(describe_gpu(0));
  return inventory;
}
#else
CudaInventory take_inventory() {
  CudaInventory inventory;
  inventory.why_none = "this build has no CUDA; install the CUDA toolkit and build again";
  return inventory;
}
#endif

}  // namespace

const CudaInventory& cuda_inventory() {
  static const CudaInventory inventory = take_inventory();
  return inventory;
}

Device Device::gpu(int ordinal) {
  const CudaInventory& inventory = cuda_inventory();
  if (inventory.gpus.empty()) throw Unavailable("no CUDA device: " + inventory.why_none);
  const auto found = std::ranges::find(inventory.gpus, ordinal, &GpuInfo::ordinal);
  if (found == inventory.gpus.end()) {
    const int last = inventory.gpus.back().ordinal;
    throw Unavailable("no CUDA device " + std::to_string(ordinal) + ": " +
                      (ordinal >= 0 && ordinal < last ? "that card is too old for this build, and " : "") +
                      "the last is " + std::to_string(last));
  }
  const Device device(&*found);
  device.make_current();
  return device;
}

Device Device::current() { return current_device(); }

void Device::make_current() const {
#if KERNELSCOPE_CUDA
  if (is_gpu()) KS_CUDA(cudaSetDevice(gpu_->ordinal));
#endif
  current_device() = *this;
}

Device Device::fastest() {
  const std::vector<GpuInfo>& gpus = cuda_inventory().gpus;
  if (gpus.empty()) return cpu();
  const auto speed = [](const GpuInfo& info) { return std::int64_t{info.multiprocessors} * info.clock_khz; };
  return gpu(std::ranges::max_element(gpus, {}, speed)->ordinal);
}

std::string Device::name() const {
  if (is_gpu()) return gpu_->name;
  return "CPU (" + std::to_string(cpu_threads()) + (cpu_threads() == 1 ? " thread)" : " threads)");
}

void Device::wait() const {
  if (!is_gpu()) return;
#if KERNELSCOPE_CUDA
  KS_CUDA(cudaDeviceSynchronize());
#endif
}

int cpu_threads() { return omp_get_max_threads(); }

void set_cpu_threads(int count) { omp_set_num_threads(count); }

void set_debug_mode(bool on) { debug_flag() = on; }
bool debug_mode() { return debug_flag(); }

}  // namespace kernelscope
