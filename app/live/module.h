// A compiled live file, loaded on a GPU or on the emulator.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "app/core/live_source.h"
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
  Word argument_words = 0;  // a bit for each word of the launch's arguments that plan() has taken from it
};

/// The guarded copy of a kernel, to run in its place.
struct GuardedCall {
  std::string symbol;
  std::span<const std::byte> last_parameter;  // it follows the launch's own arguments
  Word last_offset = 0;                       // its place among them
  unsigned shared_bytes = 0;                  // in place of the launch's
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

// The values of Launch::kernel for the two entry points.
inline constexpr Word kDeclareTag = 1;
inline constexpr Word kPlanTag = 2;

/// A launch of an entry point in one thread, with no arguments yet.
inline Launch entry_launch(Word tag) {
  Launch launch{};
  launch.kernel = tag;
  launch.kind = Launch::Kind::kEntry;
  launch.blocks = launch.threads = {1, 1, 1};
  return launch;
}

class Module {
 public:
  Module() = default;
  virtual ~Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] virtual Word address_of(const std::string& symbol) const = 0;
  /// A variable's bytes, as copy_bytes() takes them.
  [[nodiscard]] virtual std::span<std::byte> memory_at(Word address, std::size_t bytes) const = 0;
  virtual void set_variable(const std::string& symbol, std::span<const std::byte> value) = 0;
  /// Throws InputError if the device cannot run this launch configuration. If the kernel faults, DeviceLost is thrown,
  /// either now or by a later call.
  virtual void launch(const Launch& launch, std::span<const NamedMemory> arrays, const GuardedCall* guarded) = 0;
  /// How much more dynamic shared memory the launch could have.
  [[nodiscard]] virtual std::int64_t spare_shared_bytes(const Launch& launch) = 0;
  /// Gives each thread at least that much stack.
  virtual void reserve_stack(std::size_t bytes) = 0;
  /// Waits for the launches, and throws DeviceLost if one has faulted.
  [[nodiscard]] virtual bool finishes_within(double seconds) const = 0;
  /// Waits for the launches to finish, and returns a description of the fault if there was one.
  [[nodiscard]] virtual std::optional<std::string> fault() const = 0;

  [[nodiscard]] virtual const CompiledKernel& kernel_of(const Launch& launch) const = 0;
  /// Its label, or else its kernel's name as it is written in the source.
  [[nodiscard]] std::string name_of(const Launch& launch) const {
    return launch.label[0] != 0 ? launch.label : kernel_of(launch).name;
  }
  /// The kernel's use of registers and memory, which is available only on a GPU.
  [[nodiscard]] virtual std::optional<Resources> resources(const Launch& launch) const = 0;

  // Only the emulator has these.

  /// While this is set, launches end at once by throwing emulator::Cancelled. Any thread may call it.
  virtual void set_cancelled(bool /*is_cancelled*/) {}
  virtual void set_checking(const Checking& /*checking*/) {}
  /// What the kernels have printed since the last call.
  virtual std::string take_printed() { return {}; }

 protected:
  /// The file's kernels and its entry points, by their values of Launch::kernel.
  [[nodiscard]] std::map<Word, CompiledKernel> tagged_kernels(const Binary& binary) const {
    std::map<Word, CompiledKernel> kernels{{kDeclareTag, {kDeclareEntry, "", "a parameter's declaration"}},
                                           {kPlanTag, {kPlanEntry, "", "plan()"}}};
    for (const CompiledKernel& kernel : binary.kernels) kernels[address_of(kernel.tag_symbol)] = kernel;
    return kernels;
  }
};

std::unique_ptr<Module> load_on_emulator(const Binary& binary, bool is_guarded);
std::unique_ptr<Module> load_on_gpu(Device device, const Binary& binary);

inline Word count_of(Extent extent) { return Word{extent.x} * extent.y * extent.z; }

}  // namespace kernelscope::live
