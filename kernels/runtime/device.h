// Where kernels run. All GPU work goes through the default stream of one device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kernelscope {

/// Which of an algorithm's two implementations to run.
enum class Kernel : std::uint8_t { kTuned, kSimple };

constexpr const char* name_of(Kernel kernel) { return kernel == Kernel::kTuned ? "tuned" : "simple"; }

struct GpuInfo {
  int ordinal = 0;
  std::string name;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  int clock_khz = 0;
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;
  bool is_emulated = false;
};

struct CudaInventory {
  std::vector<GpuInfo> gpus;
  int driver_version = 0;   // 1000 * major + 10 * minor; 0 where there is none
  int runtime_version = 0;  // encoded like driver_version
  std::string why_none;     // why no GPU is usable and how to fix it; empty if there are GPUs
};

/// Asks the driver once. Safe with no driver, and in a build without CUDA.
const CudaInventory& cuda_inventory();

class Device {
 public:
  static Device cpu() { return Device(nullptr); }
  /// Makes that GPU the current one. Throws Unavailable if there is no such GPU.
  static Device gpu(int ordinal);
  /// The GPU with the highest arithmetic throughput, or the CPU if there is no GPU.
  static Device fastest();
  /// The device that this thread last made current, or else the CPU. It is for code that is not handed a device.
  static Device current();

  /// Each thread must do this before it gives work to a GPU that another thread chose.
  void make_current() const;

  [[nodiscard]] bool is_gpu() const { return gpu_ != nullptr; }
  /// Whether it is a real GPU, and so can take far more work than the CPU or the emulator.
  [[nodiscard]] bool is_fast() const { return is_gpu() && !gpu_->is_emulated; }
  /// Call this only if is_gpu() is true.
  [[nodiscard]] const GpuInfo& info() const { return *gpu_; }
  [[nodiscard]] std::string name() const;
  /// Returns when all work given to the device has ended.
  void wait() const;

  bool operator==(const Device&) const = default;

 private:
  explicit Device(const GpuInfo* gpu) : gpu_(gpu) {}

  const GpuInfo* gpu_;
};

int cpu_threads();
/// Sets the number of threads for the parallel loops that the calling thread starts from now on.
void set_cpu_threads(int count);

/// In debug mode every launch is waited for.
void set_debug_mode(bool on);
bool debug_mode();

}  // namespace kernelscope
