#include "kernels/runtime/launch_log.h"

#include <algorithm>
#include <utility>

#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

LaunchLog*& current_log() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): launches would otherwise have to pass it on
  thread_local LaunchLog* log = nullptr;
  return log;
}

}  // namespace

LaunchLog::LaunchLog(Device device) : device_(device), outer_(std::exchange(current_log(), this)) {}
LaunchLog::~LaunchLog() { current_log() = outer_; }

std::vector<KernelTime> LaunchLog::totals() const {
  std::vector<KernelTime> totals;
  for (const auto& [name, timer] : entries_) {
    auto total = std::ranges::find(totals, name, &KernelTime::name);
    if (total == totals.end()) total = totals.insert(total, {.name = name});
    total->milliseconds += timer.milliseconds();
    ++total->launches;
  }
  return totals;
}

NamedLaunch::NamedLaunch(const char* name) : range_(name), log_(current_log()) {
  if (log_ == nullptr) return;
  log_->entries_.push_back({name, Timer(log_->device_)});
  log_->entries_.back().timer.start();
  current_log() = nullptr;  // so that a launch inside this one is not counted twice
}

NamedLaunch::~NamedLaunch() {
  if (log_ == nullptr) return;
  current_log() = log_;
  try {
    log_->entries_.back().timer.stop();
  } catch (const std::exception&) {
    log_->entries_.pop_back();  // the GPU has failed, which the next checked call reports
  }
}

}  // namespace kernelscope
