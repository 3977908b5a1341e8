// A compiled live file, loaded on a GPU or on the emulator.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "app/live/compiler.h"
#include "app/live/prelude/live_records.h"
#include "emulator/analysis/results.h"

namespace kernelscope::live {

struct Resources {
  int registers = 0;  // per thread
  int spill_bytes = 0;
  int shared_bytes = 0;  // per block
  /// The fraction of a multiprocessor's maximum number of warps that this launch configuration can keep resident.
  double occupancy = 0;
};

/// An array that a launch may use.
struct NamedMemory {
  std::string name;
  std::span<std::byte> bytes;
};

/// A fault that the emulator has caught. The message names the line, and the process can carry on.
class EmulatedFault : public DeviceLost {
 public:
  using DeviceLost::DeviceLost;
};

/// How the emulator checks the launches of the file's own kernels.
struct Checking {
  static constexpr Word kAllBlocks = ~Word{0};

  /// The blocks that are checked may run about this many warp instructions. The others then run unchecked.
  Word instructions = 0;
  std::shared_future<std::string> unoptimized{};  // the same file's PTX; see Analyzer::run
  /// Gets each launch's results, on the thread that makes it. A fault is always among them.
  std::function<void(const emulator::Results&)> report{};
  const std::atomic<bool>* cancel = nullptr;  // in place of set_cancelled()
  bool is_serial = false;
  bool has_timeout = true;
};

class Module {
 public:
  Module() = default;
  virtual ~Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  virtual void set_variable(const std::string& symbol, std::span<const std::byte> value) = 0;
  /// Runs an entry point in one thread. `record` is on the device.
  virtual void call(const char* entry, void* record, std::span<const NamedMemory> arrays) = 0;
  /// Throws InputError if the device cannot run this launch configuration. If the kernel faults, DeviceLost is thrown,
  /// either now or by a later call.
  virtual void launch(const Launch& launch, std::span<const NamedMemory> arrays) = 0;
  /// Waits for the launches to finish, and returns a description of the fault if there was one.
  [[nodiscard]] virtual std::optional<std::string> fault() const = 0;

  /// The kernel's name as it would be written in the source.
  [[nodiscard]] virtual std::string kernel_name(const Launch& launch) const = 0;
  /// The kernel's use of registers and memory, which is available only on a GPU.
  [[nodiscard]] virtual std::optional<Resources> resources(const Launch& launch) const = 0;

  // Only the emulator has these.

  /// While this is set, launches end at once by throwing emulator::Cancelled. Any thread may call it.
  virtual void set_cancelled(bool /*is_cancelled*/) {}
  virtual void set_checking(const Checking& /*checking*/) {}
  /// What the kernels have printed since the last call.
  virtual std::string take_printed() { return {}; }
};

std::unique_ptr<Module> load_on_emulator(const Binary& binary);
std::unique_ptr<Module> load_on_gpu(Device device, const Binary& binary);

inline Word count_of(Extent extent) { return Word{extent.x} * extent.y * extent.z; }

}  // namespace kernelscope::live
