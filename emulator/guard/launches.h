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
  /// A bit for each word of the parameters that is known to come from this array, wherever it points. Any other pointer
  /// belongs to the array that it points into.
  Word argument_words = 0;
};

struct GuardedLaunch {
  const GuardedKernel* kernel = nullptr;
  std::vector<std::byte> arguments;  // the kernel's own
  /// Any others come first, and then the module's listed variables, in their order.
  std::vector<Array> arrays;
  LaunchHeader header{};

  /// The guarded kernel's last parameter.
  [[nodiscard]] std::vector<std::byte> extra_parameter() const;
  /// What has to be in kRegions, which is at `address`, if the kernel has lookups.
  [[nodiscard]] std::vector<Region> regions(Word address) const;
  /// The arrays that it may change.
  [[nodiscard]] std::vector<const Array*> written(const Guarded& guarded) const;
  /// The array that the pointer at that offset of the arguments comes from; null if there is none.
  [[nodiscard]] const Array* array_of(Word argument) const;
};

/// `record` is of that launch, and has a site. The result has no kernel's name.
Finding finding_of(const Guarded& guarded, const GuardedLaunch& launch, const Record& record, double timeout_seconds);

}  // namespace kernelscope::emulator::guard
