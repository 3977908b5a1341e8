// Launches kernels, and turns their faults into CUDA's errors.
#include <algorithm>
#include <utility>

#include "emulator/cudart/modules.h"
#include "emulator/cudart/reporting.h"
#include "emulator/cudart/streams.h"

namespace kernelscope::emulator::cudart {
namespace {

/// What stands between <<< and >>>. A kernel's arguments may launch other kernels, so these form a stack.
struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
  const Configuration* outer;
};

// A container would be destroyed before the exit handlers run.
thread_local const Configuration* innermost_configuration = nullptr;

cudaError_t error_for(Finding::Kind kind) {
  using enum Finding::Kind;
  switch (kind) {
    case kOutOfBounds:
    case kInvalidPointer: return cudaErrorIllegalAddress;
    case kMisaligned: return cudaErrorMisalignedAddress;
    case kAssert: return cudaErrorAssert;
    case kEndless: return cudaErrorLaunchTimeout;
    default: return cudaErrorLaunchFailure;
  }
}

[[noreturn]] void refuse(const std::string& kernel, const std::string& why, cudaError_t code) {
  report_finding({.kind = Finding::Kind::kBadLaunch,
                  .message = why,
                  .kernel = kernel,
                  .remedy = Finding::usual_remedy(Finding::Kind::kBadLaunch)});
  throw Error(code);
}

/// Few programs check a launch's error, so a kernel that cannot run at all would otherwise go unnoticed.
const Function& function_to_launch(const void* host_function) {
  try {
    return function_at(host_function);
  } catch (const Error& error) {
    if (error.code != cudaErrorNoKernelImageForDevice) throw;
    refuse(ptx::source_name(symbol_of(host_function)),
           "the program has no uncompressed PTX of this kernel that sm_" + std::to_string(machine().card.architecture) +
               " can run",
           error.code);
  }
}

/// Which of CUDA's errors a launch gets, once it is known to be refused.
cudaError_t error_for_refused(const Function& function, const Launch& launch) {
  const Card& card = machine().card;
  const bool no_kernel_could_run =
      why_refused(card, Kernel(), {.grid = launch.grid, .block = launch.block}).has_value();
  if (no_kernel_could_run) return cudaErrorInvalidConfiguration;
  if (volume_of(launch.block) > function.kernel->max_threads ||
      std::cmp_greater(launch.dynamic_shared_bytes, function.attributes.maxDynamicSharedSizeBytes))
    return cudaErrorInvalidValue;
  const bool block_fits = volume_of(launch.block) <= static_cast<Word>(function.attributes.maxThreadsPerBlock);
  return launch.is_cooperative && block_fits ? cudaErrorCooperativeLaunchTooLarge : cudaErrorLaunchOutOfResources;
}

void check_launch(const Function& function, const Launch& launch) {
  const Kernel& kernel = *function.kernel;
  if (const std::optional<std::string> why = why_refused(machine().card, kernel, launch))
    refuse(kernel.name, *why, error_for_refused(function, launch));
  const auto allowed = static_cast<Word>(function.attributes.maxDynamicSharedSizeBytes);
  if (launch.dynamic_shared_bytes > allowed) {
    refuse(kernel.name,
           "it may have " + std::to_string(allowed) + " bytes of dynamic shared memory, not " +
               std::to_string(launch.dynamic_shared_bytes) +
               "; ask for more with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize",
           cudaErrorInvalidValue);
  }
}

void run_kernel(const Kernel& kernel, const KernelCall& call) {
  const bool checks = request().settings.checks;
  std::vector<Finding> faults;
  try {
    checks ? analyzer().run(kernel, call.launch, [&] { return unoptimized_program(call.host_function); })
           : run(machine(), kernel, call.launch);
  } catch (const Fault& fault) {
    faults.push_back(fault.finding);
    set_sticky_error(error_for(fault.finding.kind));
  }
  Results results =
      checks ? analyzer().take_results() : Results{.kernels = {profile_of(machine().card, kernel, call.launch)}};
  results.add(Results{.findings = faults});
  report(results);
}

/// The attributes that are passed over only tune how a real card schedules and caches.
void apply(const cudaLaunchAttribute& attribute, Launch& launch) {
  if (attribute.id == cudaLaunchAttributeCooperative) launch.is_cooperative = attribute.val.cooperative != 0;
  if (attribute.id == cudaLaunchAttributeClusterDimension) {
    const auto& size = attribute.val.clusterDim;
    if (volume_of({size.x, size.y, size.z}) > 1)
      throw Unsupported("cudaLaunchKernelExC: the emulator has no clusters of blocks");
  }
  bool records_event = attribute.id == cudaLaunchAttributeProgrammaticEvent;
#if CUDART_VERSION >= 12030
  records_event |= attribute.id == cudaLaunchAttributeLaunchCompletionEvent;
#endif
  if (records_event) throw Unsupported("cudaLaunchKernelExC: the emulator has no events that a launch records");
}

}  // namespace

Work kernel_work(const void* host_function, Launch launch, void** arguments) {
  const Function& function = function_to_launch(host_function);
  const Kernel* kernel = function.kernel;
  launch.registers = function.attributes.numRegs;
  check_launch(function, launch);
  require(arguments != nullptr || kernel->parameters.empty());
  require(std::ranges::count(std::span(arguments, kernel->parameters.size()), nullptr) == 0);
  launch.parameters = pack_parameters(*kernel, arguments);
  const auto call = std::make_shared<KernelCall>(KernelCall{host_function, std::move(launch)});
  for (const Slot& slot : kernel->parameters) call->arguments.push_back(call->launch.parameters.data() + slot.offset);
  return {cudaGraphNodeTypeKernel, [kernel, call] { run_kernel(*kernel, *call); }, call};
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  innermost_configuration = new Configuration{grid, block, shared_bytes, stream, innermost_configuration};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  const std::unique_ptr<const Configuration> top(innermost_configuration);
  if (!top) return api([] { throw Error(cudaErrorMissingConfiguration); });
  innermost_configuration = top->outer;
  *grid = top->grid;
  *block = top->block;
  *shared_bytes = top->shared_bytes;
  *static_cast<cudaStream_t*>(stream) = top->stream;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return api([&] { submit(stream, kernel_work(function, launch_of(grid, block, shared_bytes), arguments)); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return api([&] {
    Launch launch = launch_of(grid, block, shared_bytes);
    launch.is_cooperative = true;
    submit(stream, kernel_work(function, launch, arguments));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return api([&] {
    require(config != nullptr && (config->attrs != nullptr || config->numAttrs == 0));
    Launch launch = launch_of(config->gridDim, config->blockDim, config->dynamicSmemBytes);
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) apply(attribute, launch);
    submit(config->stream, kernel_work(function, launch, arguments));
  });
}

PER_THREAD_NAME(cudaLaunchKernel, ptsz);
PER_THREAD_NAME(cudaLaunchCooperativeKernel, ptsz);
PER_THREAD_NAME(cudaLaunchKernelExC, ptsz);

#if CUDART_VERSION >= 13000
/// A program keeps the handle for ever, even across a reset. So it is just the host function's address.
cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* function) {
  *handle = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

PER_THREAD_NAME(__cudaLaunchKernel, ptsz);
#endif

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
