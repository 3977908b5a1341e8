// Launches the guarded copies of a module's kernels, and collects what they find. emulator/guard writes the copies.
#pragma once

#include "app/live/module.h"
#include "emulator/guard/launches.h"

namespace kernelscope::live {

class Guard {
 public:
  /// `module` must outlive it.
  Guard(Device device, Module& module, const Binary& binary);

  /// Sets each launch's time limit; 0 means none. Call it only while no kernel is running.
  void set_timeout(double seconds);
  /// Does not wait for the kernel.
  void launch(const Launch& launch, std::span<const NamedMemory> arrays);
  /// Whether finish() must come before the next launch.
  [[nodiscard]] bool is_full() const;
  /// Makes finish() also wait for that many unguarded launches.
  void expect_unguarded(std::size_t launches) { running_ += launches; }
  /// Waits for the launches, and returns the first thing that they have found. If even the timeout does not end them,
  /// it ends the process.
  std::optional<emulator::Finding> finish();

  /// Adds to `written` the arrays that the launch could change and that are not yet in it. Returns false if the kernel
  /// uses the heap, whose memory cannot be listed.
  bool add_written(const Launch& launch, std::span<const NamedMemory> arrays,
                   std::vector<std::span<std::byte>>& written) const;

 private:
  [[nodiscard]] emulator::guard::GuardedLaunch describe(const Launch& launch,
                                                        std::span<const NamedMemory> arrays) const;
  void list_variables();
  void send_regions(const emulator::guard::GuardedLaunch& launch);
  void reset_record();
  void wait();

  Device device_;
  Module* module_;
  std::shared_ptr<const emulator::guard::Guarded> guarded_;
  std::span<std::byte> record_on_device_;
  emulator::guard::Record record_;  // as it was last read
  Word regions_address_;
  std::vector<emulator::guard::Region> sent_regions_;
  std::vector<emulator::guard::Array> variables_;
  std::vector<std::pair<std::string, emulator::guard::GuardedLaunch>> unfinished_;  // each with its name
  std::size_t running_ = 0;
  std::uint32_t serial_ = 0;  // of the latest launch
  int call_depth_ = 0;
  double timeout_seconds_ = 2;  // enough for the parameters' declarations
};

}  // namespace kernelscope::live
