// The host's side of a guarded launch: what it passes in, and what a Record means.
#pragma once

#include "emulator/guard/guard.h"
#include "emulator/guard/records.h"

namespace kernelscope::emulator::guard {

/// Global or constant memory that a launch may use.
struct Array {
  std::string title;
  Word address = 0;
  Word bytes = 0;
  bool is_writable = true;
  /// Bit i says that the i-th 8 bytes of the kernel's arguments are a pointer that belongs to this array, even if it
  /// points outside it. Any other pointer belongs to the array that it points into.
  Word argument_words = 0;
};

struct GuardedLaunch {
  const GuardedKernel* kernel = nullptr;
  std::vector<std::byte> arguments;  // the kernel's own
  /// The caller's own arrays come first. The module's listed variables follow, in the order of Guarded::variables.
  std::vector<Array> arrays;
  LaunchHeader header{};

  /// The guarded kernel's last parameter.
  [[nodiscard]] std::vector<std::byte> extra_parameter() const;
  /// The list that the host must copy into the variable kRegions if the kernel has lookups. `address` is that
  /// variable's address on the device, which the links between the nodes need.
  [[nodiscard]] std::vector<Region> regions(Word address) const;
  /// The arrays that it may change.
  [[nodiscard]] std::vector<const Array*> written(const Guarded& guarded) const;
  /// The array that the pointer at that offset of the arguments comes from; null if there is none.
  [[nodiscard]] const Array* array_of(Word argument) const;
};

/// Turns the Record of a launch in which a check failed into a Finding. The caller fills in the kernel's name.
Finding finding_of(const Guarded& guarded, const GuardedLaunch& launch, const Record& record, double timeout_seconds);

}  // namespace kernelscope::emulator::guard
