// Loads and launches a cubin (compiled GPU code). The runtime API of CUDA 12.0 cannot do that, so this uses the driver
// API, whose library is loaded at run time instead of being linked.
#include "app/live/module.h"

#if KERNELSCOPE_CUDA
#include <cuda.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <chrono>
#include <map>
#include <thread>
#include <utility>

#include "app/os/shared_library.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/portable.h"

// The second step lets cuda.h add its version suffix to the name.
#define KS_STRINGIFY(function) #function
#define KS_DRIVER(function) driver_function<decltype(function), __LINE__>(KS_STRINGIFY(function))
// The driver and the runtime number their errors alike.
#define KS_CU(function, ...) \
  check_cuda(static_cast<cudaError_t>(KS_DRIVER(function)(__VA_ARGS__)), #function, {__FILE__, __LINE__})

namespace kernelscope::live {
namespace {

/// Looks a function up once for each line that calls it.
template <typename Function, int Line>
Function* driver_function(const char* name) {
  static auto* const function = SharedLibrary("libcuda.so.1").find<Function>(name);  // the runtime keeps it loaded
  return function;
}

class GpuModule final : public Module {
 public:
  GpuModule(Device device, const Binary& binary) : device_(device) {
    KS_CUDA(cudaFree(nullptr));  // makes the runtime's context current
    CUmodule loaded = nullptr;
    KS_CU(cuModuleLoadData, &loaded, binary.image.data());
    module_.reset(loaded);
    for (const auto& [tag, kernel] : tagged_kernels(binary)) kernels_[tag] = {kernel, function_of(kernel.symbol)};
  }

  [[nodiscard]] Word address_of(const std::string& symbol) const override {
    CUdeviceptr address = 0;
    KS_CU(cuModuleGetGlobal, &address, nullptr, module_.get(), symbol.c_str());
    return address;
  }

  [[nodiscard]] std::span<std::byte> memory_at(Word address, std::size_t bytes) const override {
    return {std::bit_cast<std::byte*>(address), bytes};
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    KS_CU(cuMemcpyHtoD, address_of(symbol), value.data(), value.size());
  }

  void launch(const Launch& launch, std::span<const NamedMemory> /*arrays*/, const GuardedCall* guarded) override {
    const Kernel& kernel = checked_kernel(launch);
    std::array<void*, kMaxArguments + 1> arguments{};
    for (int i = 0; i < launch.argument_count; ++i) {
      arguments.at(i) = const_cast<unsigned char*>(launch.arguments) + launch.offsets[i];
    }
    if (guarded != nullptr)
      arguments.at(launch.argument_count) = const_cast<std::byte*>(guarded->last_parameter.data());
    CUfunction function = guarded != nullptr ? function_of(guarded->symbol) : kernel.function;
    const unsigned shared_bytes = guarded != nullptr ? guarded->shared_bytes : launch.shared_bytes;
    Extent blocks = launch.blocks;
    const Extent threads = launch.threads;
    if (launch.kind != Launch::Kind::kCooperative) {
      KS_CU(cuLaunchKernel, function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z, shared_bytes,
            nullptr, arguments.data(), nullptr);
      return;
    }
    const unsigned max_blocks = kernel.resident_blocks * device_.info().multiprocessors;
    if (blocks.x == kAllThatFit) blocks = {max_blocks, 1, 1};
    if (count_of(blocks) > max_blocks) {
      throw InputError(
          fmt::format("{}: only {} such blocks fit on this GPU at once, not {}; kAllThatFit picks that many",
                      kernel.compiled.name, max_blocks, count_of(blocks)));
    }
    KS_CU(cuLaunchCooperativeKernel, function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
          shared_bytes, nullptr, arguments.data());
  }

  [[nodiscard]] std::int64_t spare_shared_bytes(const Launch& launch) override {
    return std::int64_t{max_dynamic_shared(kernels_.at(launch.kernel).function)} - launch.shared_bytes;
  }

  void reserve_stack(std::size_t bytes) override {
    std::size_t now = 0;
    KS_CUDA(cudaDeviceGetLimit(&now, cudaLimitStackSize));
    if (now < bytes) KS_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, bytes));
  }

  [[nodiscard]] bool finishes_within(double seconds) const override {
    const auto start = std::chrono::steady_clock::now();
    while (KS_DRIVER(cuStreamQuery)(nullptr) == CUDA_ERROR_NOT_READY) {
      if (std::chrono::steady_clock::now() - start > std::chrono::duration<double>(seconds)) return false;
      std::this_thread::yield();
    }
    device_.wait();  // which reports a fault, and passes on what the kernels have printed
    return true;
  }

  [[nodiscard]] std::optional<std::string> fault() const override {
    const cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) return std::nullopt;
    return fmt::format("{} (CUDA error {})", cudaGetErrorString(status), static_cast<int>(status));
  }

  [[nodiscard]] const CompiledKernel& kernel_of(const Launch& launch) const override {
    return kernels_.at(launch.kernel).compiled;
  }

  [[nodiscard]] std::optional<Resources> resources(const Launch& launch) const override {
    const Kernel& kernel = kernels_.at(launch.kernel);
    const auto threads = static_cast<int>(round_up<Word>(count_of(launch.threads), kWarpThreads));
    return Resources{
        attribute(kernel.function, CU_FUNC_ATTRIBUTE_NUM_REGS), kernel.compiled.spill_bytes,
        attribute(kernel.function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + static_cast<int>(launch.shared_bytes),
        1.0 * max_resident_blocks(kernel, launch) * threads / attribute(cudaDevAttrMaxThreadsPerMultiProcessor)};
  }

 private:
  static constexpr Word kWarpThreads = 32;

  struct Kernel {
    CompiledKernel compiled;
    CUfunction function = nullptr;
    std::pair<Word, unsigned> shape{};  // the threads and shared memory that were last found to fit
    int resident_blocks = 0;            // of that shape, on a multiprocessor
  };
  struct Unload {
    void operator()(CUmodule loaded) const { KS_DRIVER(cuModuleUnload)(loaded); }
  };

  /// Looks a kernel up, and allows it all the shared memory that the GPU has.
  CUfunction function_of(const std::string& symbol) {
    CUfunction& function = functions_[symbol];
    if (function != nullptr) return function;
    KS_CU(cuModuleGetFunction, &function, module_.get(), symbol.c_str());
    KS_CU(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, max_dynamic_shared(function));
    return function;
  }

  [[nodiscard]] int max_dynamic_shared(CUfunction function) const {
    return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
           attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  }

  static int attribute(CUfunction function, CUfunction_attribute which) {
    int value = 0;
    KS_CU(cuFuncGetAttribute, &value, which, function);
    return value;
  }

  [[nodiscard]] int attribute(cudaDeviceAttr which) const {
    int value = 0;
    KS_CUDA(cudaDeviceGetAttribute(&value, which, device_.info().ordinal));
    return value;
  }

  static int max_resident_blocks(const Kernel& kernel, const Launch& launch) {
    int blocks = 0;
    KS_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function,
          static_cast<int>(count_of(launch.threads)), launch.shared_bytes);
    return blocks;
  }

  /// Checks that a launch fits the kernel's limits and explains any failure, because CUDA itself would say only
  /// "invalid argument" or "too many resources".
  const Kernel& checked_kernel(const Launch& launch) {
    Kernel& kernel = kernels_.at(launch.kernel);
    const std::pair shape(count_of(launch.threads), launch.shared_bytes);
    if (shape == kernel.shape) return kernel;
    const Word max_threads = attribute(kernel.function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    if (count_of(launch.threads) > max_threads) {
      throw InputError(fmt::format("{}: its registers or launch bounds allow {} threads a block, not {}",
                                   kernel.compiled.name, max_threads, count_of(launch.threads)));
    }
    if (spare_shared_bytes(launch) < 0) {
      throw InputError(fmt::format("{}: this GPU allows it {} bytes of dynamic shared memory, not {}",
                                   kernel.compiled.name, max_dynamic_shared(kernel.function), launch.shared_bytes));
    }
    kernel.resident_blocks = max_resident_blocks(kernel, launch);
    kernel.shape = shape;
    return kernel;
  }

  Device device_;
  std::unique_ptr<CUmod_st, Unload> module_;
  std::map<std::string, CUfunction> functions_;
  std::map<Word, Kernel> kernels_;  // by the address of the tag
};

}  // namespace

std::unique_ptr<Module> load_on_gpu(Device device, const Binary& binary) {
  return std::make_unique<GpuModule>(device, binary);
}

}  // namespace kernelscope::live
#else
namespace kernelscope::live {

std::unique_ptr<Module> load_on_gpu(Device /*device*/, const Binary& /*binary*/) {
  throw Unavailable(cuda_inventory().why_none);
}

}  // namespace kernelscope::live
#endif
