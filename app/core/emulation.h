// The user's choices for the emulator: --arch, --checks and --timeout. They hold for the whole process.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "emulator/machine/machine.h"

namespace kernelscope {

struct EmulatorOptions {
  std::optional<int> architecture;
  bool checks = true;
  double timeout_seconds = emulator::Settings().timeout_seconds;
  bool has_timeout = false;  // whether the user has chosen it

  /// Each takes an option's value, and throws InputError if it is not valid.
  void set_architecture(std::string_view text);
  void set_checks(std::string_view text);
  void set_timeout(std::string_view text);

  /// A window waits for the GPU, so by default it allows a launch far less time.
  [[nodiscard]] double gpu_timeout(bool has_window) const { return has_window && !has_timeout ? 2 : timeout_seconds; }
  /// With no --arch, the emulator stands for this machine's GPU if it has one.
  [[nodiscard]] emulator::Settings settings() const;
};

EmulatorOptions& emulator_options();

/// A file that is built with the program: it lies beside it in a build, and in lib/kernelscope once installed. Throws
/// Unavailable if it is in neither place.
std::filesystem::path companion_file(const std::string& name);

/// For --device=emulator there is a second copy of the program, linked to the emulator in place of CUDA's runtime.
inline constexpr const char* kEmulatedBuild = "kernelscope-emulated";
bool is_emulated_build();

}  // namespace kernelscope
