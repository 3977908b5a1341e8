// What becomes of the process when its GPU will never finish. It cannot throw, since the destructors on the way would
// free GPU memory, and that waits for the kernel.
#pragma once

#include <functional>
#include <string>

namespace kernelscope {

/// While it lives, its action replaces the default, which is to give the reason and end with status 1.
class AtGpuHang {
 public:
  explicit AtGpuHang(std::function<void(const std::string&)> action);
  ~AtGpuHang();
  AtGpuHang(const AtGpuHang&) = delete;
  AtGpuHang& operator=(const AtGpuHang&) = delete;
};

[[noreturn]] void abandon_gpu(const std::string& why);

}  // namespace kernelscope
