#include "app/modes/file_costs.h"

#include "app/core/demo_instance.h"
#include "app/demos/demo_table.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

std::optional<FileCost> cost_of_files(const Options& options, std::span<const std::filesystem::path> files) {
  constexpr double kSimpleKernelFactor = 10;
  if (files.empty()) return std::nullopt;
  const DemoInstance instance(find_demo(options.setup.demo), {.settings = options.setup.settings});
  const FileFilter* filter = instance.file_filter();
  if (filter == nullptr) return std::nullopt;
  const double repeats = options.frames.value_or(1) * (options.kernel == Kernel::kSimple ? kSimpleKernelFactor : 1);
  FileCost all;
  for (const std::filesystem::path& file : files) {
    // A pipe can be read only once.
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) continue;
    try {
      const FileCost cost = filter->cost_of(file);
      all = {all.cpu_seconds + (repeats * cost.cpu_seconds), all.gpu_seconds + cost.gpu_seconds,
             std::max(all.bytes, cost.bytes)};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is reported when its turn comes
    }
  }
  return all;
}

void avoid_slow_start(const FileCost& cost, MachineRequest& request) {
  constexpr double kCudaStartAndEndSeconds = 0.7;
  using enum MachineRequest::Processor;
  if (request.processor == kAuto && request.interop != MachineRequest::Interop::kOn &&
      cost.cpu_seconds / cpu_threads() < kCudaStartAndEndSeconds + cost.gpu_seconds)
    request.processor = kCpuIsQuicker;
}

}  // namespace kernelscope
