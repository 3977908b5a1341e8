// Ends or restarts the process when a kernel hangs on the GPU. Throwing an exception would not work: the destructors
// that it runs would free GPU memory, and freeing waits for the kernel.
#pragma once

#include <functional>
#include <string>

namespace kernelscope {

/// While this object exists, abandon_gpu() calls `action` instead of printing the reason. If `action` returns, the
/// process still exits with status 1.
class AtGpuHang {
 public:
  explicit AtGpuHang(std::function<void(const std::string&)> action);
  ~AtGpuHang();
  AtGpuHang(const AtGpuHang&) = delete;
  AtGpuHang& operator=(const AtGpuHang&) = delete;
};

[[noreturn]] void abandon_gpu(const std::string& why);

}  // namespace kernelscope
