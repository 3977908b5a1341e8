#include "kernels/runtime/free_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "kernels/runtime/errors.h"
#include "kernels/runtime/memory.h"
#include "kernels/runtime/portable.h"
#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kKibibyte = 1024;
constexpr std::size_t kMebibyte = kKibibyte * kKibibyte;

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// Reads an amount from one of the Linux status files whose lines have the form "Name: N kB".
std::size_t listed_bytes(const char* path, const std::string& name, std::size_t otherwise = 0) {
  std::ifstream list(path);
  for (std::string word; list >> word;) {
    if (word == name && list >> word) return std::stoull(word) * kKibibyte;
  }
  return otherwise;
}

std::size_t own_bytes(const std::string& name) { return listed_bytes("/proc/self/status", name); }

std::size_t free_on_host() {
  std::size_t free =
      listed_bytes("/proc/meminfo", "MemAvailable:", kUnlimited / 2) + listed_bytes("/proc/meminfo", "SwapFree:");
  if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    free = std::min(free, left_of(limit, own_bytes("VmRSS:")));
  for (const auto& [resource, usage] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      free = std::min(free, left_of(limit.rlim_cur, own_bytes(usage)));
  }
  return free;
}

std::size_t free_on_gpu() {
  std::size_t free = 0;
#if KERNELSCOPE_CUDA
  std::size_t total = 0;
  KS_CUDA(cudaMemGetInfo(&free, &total));
#endif
  return free;
}

}  // namespace

std::size_t free_bytes(Device device) {
  const std::size_t free = device.is_gpu() ? free_on_gpu() : free_on_host();
  const char* typed = std::getenv("KERNELSCOPE_MEMORY_MIB");
  if (typed == nullptr || *typed == 0) return free;
  char* end = nullptr;
  const std::size_t cap = std::strtoull(typed, &end, 10);
  if (*end != 0) throw InputError(std::string("KERNELSCOPE_MEMORY_MIB must be a whole number, not '") + typed + "'");
  return std::min(free, left_of(std::min(cap, kUnlimited / kMebibyte) * kMebibyte, allocated_bytes()));
}

void require_free_memory(Device device, std::size_t bytes, const std::string& what) {
  const std::size_t free = free_bytes(device);
  if (bytes <= free) return;
  throw Unavailable("too little memory: " + what + " needs " + format_bytes(bytes) + " more on " +
                    (device.is_gpu() ? device.name() : "the host") + ", where " + format_bytes(free) + " is free");
}

std::string format_bytes(std::size_t bytes) {
  const std::size_t mebibytes = divide_up(bytes, kMebibyte);
  if (mebibytes < kKibibyte) return std::to_string(mebibytes) + " MiB";
  const std::size_t tenths = mebibytes * 10 / kKibibyte;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " GiB";
}

}  // namespace kernelscope
