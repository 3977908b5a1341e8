#include "app/live/kernel_times.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/units.h"

namespace kernelscope::live {
namespace {

constexpr std::size_t kRecentFrames = 61;

}  // namespace

double KernelTimes::Kernel::median_ms() const {
  std::vector<double> times(recent_ms.begin(), recent_ms.end());
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

Timer& KernelTimes::timer(Device device, std::size_t number) {
  while (timers_.size() <= number) timers_.emplace_back(device);
  return timers_[number];
}

void KernelTimes::collect(const Program& program) {
  std::map<std::string, double> totals_ms;
  for (std::size_t i = 0; const Launch& launch : program.launches()) {
    const std::string name = program.name_of(launch);
    auto kernel = std::ranges::find(kernels_, name, &Kernel::name);
    if (kernel == kernels_.end()) kernel = kernels_.insert(kernel, {.name = name});
    const std::pair shape(count_of(launch.threads), launch.shared_bytes);
    if (!totals_ms.contains(name) && std::exchange(kernel->shape, shape) != shape) {
      kernel->resources = program.module().resources(launch);
    }
    totals_ms[name] += timers_[i++].milliseconds();
  }
  for (Kernel& kernel : kernels_) {
    if (totals_ms.contains(kernel.name)) kernel.recent_ms.push_back(totals_ms.at(kernel.name));
    if (kernel.recent_ms.size() > kRecentFrames) kernel.recent_ms.pop_front();
  }
}

void KernelTimes::start_after_edit() {
  for (const Kernel& kernel : kernels_) before_edit_ms_[kernel.name] = kernel.median_ms();
  kernels_.clear();
}

void KernelTimes::add_to(Readouts& readouts) const {
  for (const Kernel& kernel : kernels_) {
    const auto add = [&](const char* figure, double value) {
      readouts.push_back({kernel.name + "." + figure, "", value});
    };
    std::string time = format_milliseconds(kernel.median_ms());
    add("kernel_ms", kernel.median_ms());
    if (const auto before = before_edit_ms_.find(kernel.name); before != before_edit_ms_.end()) {
      add("before_edit_ms", before->second);
      time += ", was " + format_milliseconds(before->second);
    }
    readouts.push_back({"", kernel.name, time});
    if (!kernel.resources) continue;
    const auto& [registers, spill_bytes, shared_bytes, occupancy] = *kernel.resources;
    add("registers", registers);
    add("spill_bytes", spill_bytes);
    add("shared_bytes", shared_bytes);
    add("occupancy", occupancy);
    readouts.push_back({"", "",
                        fmt::format("{} registers, {} B spilled\n{} B shared, {:.0f}% occupancy", registers,
                                    spill_bytes, shared_bytes, 100 * occupancy)});
  }
}

}  // namespace kernelscope::live
