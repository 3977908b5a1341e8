// Loads and launches a cubin (compiled GPU code). The runtime API of CUDA 12.0 cannot do that, so this uses the driver
// API, whose library is loaded at run time instead of being linked.
#include "app/live/module.h"

#if KERNELSCOPE_CUDA
#include <cuda.h>
#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

#include "app/os/shared_library.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/portable.h"

// The second step lets cuda.h add its version suffix to the name.
#define KS_SPELLED(function) #function
#define KS_DRIVER(function) driver_function<decltype(function), __LINE__>(KS_SPELLED(function))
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
    for (const CompiledKernel& kernel : binary.kernels) {
      kernels_[address_of(kernel.tag_symbol)] = {function_of(kernel.symbol.c_str()), kernel.name, kernel.spill_bytes};
    }
  }

  void set_variable(const std::string& symbol, std::span<const std::byte> value) override {
    KS_CU(cuMemcpyHtoD, address_of(symbol), value.data(), value.size());
  }

  void call(const char* entry, void* record, std::span<const NamedMemory> /*arrays*/) override {
    void* argument = static_cast<void*>(&record);  // the driver takes the address of each argument
    KS_CU(cuLaunchKernel, function_of(entry), 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr);
  }

  void launch(const Launch& launch, std::span<const NamedMemory> /*arrays*/) override {
    Kernel& kernel = kernels_.at(launch.kernel);
    if (std::pair shape(count_of(launch.threads), launch.shared_bytes); shape != kernel.shape) {
      kernel.resident_blocks = fit(kernel, launch);
      kernel.shape = shape;
    }
    std::array<void*, kMaxArguments> arguments{};
    for (int i = 0; i < launch.argument_count; ++i) {
      arguments.at(i) = const_cast<unsigned char*>(launch.arguments) + launch.offsets[i];
    }
    Extent blocks = launch.blocks;
    const Extent threads = launch.threads;
    if (launch.kind != Launch::Kind::kCooperative) {
      KS_CU(cuLaunchKernel, kernel.function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
            launch.shared_bytes, nullptr, arguments.data(), nullptr);
      return;
    }
    const unsigned most = kernel.resident_blocks * device_.info().multiprocessors;
    if (blocks.x == kAllThatFit) blocks = {most, 1, 1};
    if (count_of(blocks) > most) {
      throw InputError(
          fmt::format("{}: only {} such blocks fit on this GPU at once, not {}; kAllThatFit picks that many",
                      kernel.name, most, count_of(blocks)));
    }
    KS_CU(cuLaunchCooperativeKernel, kernel.function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
          launch.shared_bytes, nullptr, arguments.data());
  }

  [[nodiscard]] std::optional<std::string> fault() const override {
    const cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) return std::nullopt;
    return fmt::format("{} (CUDA error {})", cudaGetErrorString(status), static_cast<int>(status));
  }

  [[nodiscard]] std::string kernel_name(const Launch& launch) const override { return kernels_.at(launch.kernel).name; }

  [[nodiscard]] std::optional<Resources> resources(const Launch& launch) const override {
    const Kernel& kernel = kernels_.at(launch.kernel);
    const auto threads = static_cast<int>(round_up<Word>(count_of(launch.threads), kWarpThreads));
    return Resources{
        attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), kernel.spill_bytes,
        attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + static_cast<int>(launch.shared_bytes),
        1.0 * blocks_at_once(kernel, launch) * threads / attribute(cudaDevAttrMaxThreadsPerMultiProcessor)};
  }

 private:
  static constexpr Word kWarpThreads = 32;

  struct Kernel {
    CUfunction function = nullptr;
    std::string name;
    int spill_bytes = 0;
    std::pair<Word, unsigned> shape{};  // the threads and shared memory that were last found to fit
    int resident_blocks = 0;            // of that shape, on a multiprocessor
  };
  struct Unload {
    void operator()(CUmodule loaded) const { KS_DRIVER(cuModuleUnload)(loaded); }
  };

  [[nodiscard]] CUdeviceptr address_of(const std::string& symbol) const {
    CUdeviceptr address = 0;
    KS_CU(cuModuleGetGlobal, &address, nullptr, module_.get(), symbol.c_str());
    return address;
  }

  [[nodiscard]] CUfunction function_of(const char* symbol) const {
    CUfunction function = nullptr;
    KS_CU(cuModuleGetFunction, &function, module_.get(), symbol);
    return function;
  }

  static int attribute(const Kernel& kernel, CUfunction_attribute which) {
    int value = 0;
    KS_CU(cuFuncGetAttribute, &value, which, kernel.function);
    return value;
  }

  [[nodiscard]] int attribute(cudaDeviceAttr which) const {
    int value = 0;
    KS_CUDA(cudaDeviceGetAttribute(&value, which, device_.info().ordinal));
    return value;
  }

  static int blocks_at_once(const Kernel& kernel, const Launch& launch) {
    int blocks = 0;
    KS_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function,
          static_cast<int>(count_of(launch.threads)), launch.shared_bytes);
    return blocks;
  }

  /// Checks that a launch fits the kernel's limits and explains any failure, because CUDA itself would say only
  /// "invalid argument" or "too many resources".
  [[nodiscard]] int fit(const Kernel& kernel, const Launch& launch) const {
    const Word max_threads = attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    if (count_of(launch.threads) > max_threads) {
      throw InputError(fmt::format("{}: its registers or launch bounds allow {} threads a block, not {}", kernel.name,
                                   max_threads, count_of(launch.threads)));
    }
    const int max_shared =
        attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (std::cmp_greater(launch.shared_bytes, max_shared)) {
      throw InputError(fmt::format("{}: this GPU allows it {} bytes of dynamic shared memory, not {}", kernel.name,
                                   max_shared, launch.shared_bytes));
    }
    KS_CU(cuFuncSetAttribute, kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, max_shared);
    return blocks_at_once(kernel, launch);
  }

  Device device_;
  std::unique_ptr<CUmod_st, Unload> module_;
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
