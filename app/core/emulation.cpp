#include "app/core/emulation.h"

#include <fmt/core.h>

#include "app/core/names.h"
#include "app/core/value.h"
#include "app/os/subprocess.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"
#include "kernels/runtime/portable.h"

namespace kernelscope {

void EmulatorOptions::set_architecture(std::string_view text) {
  std::vector<std::string> names;
  for (const emulator::Card& card : emulator::all_cards()) names.push_back(fmt::format("sm_{}", card.architecture));
  architecture = emulator::all_cards()[pick_choice("arch", text, names)].architecture;
}

void EmulatorOptions::set_checks(std::string_view text) { checks = pick_choice("checks", text, {"on", "off"}) == 0; }

void EmulatorOptions::set_timeout(std::string_view text) {
  timeout_seconds = parse_number("timeout", text, {0, 1e9});
  has_timeout = true;
}

emulator::Settings EmulatorOptions::settings() const {
  int chosen = architecture.value_or(emulator::kDefaultArchitecture);
  if (!architecture && !cuda_inventory().gpus.empty()) {
    const GpuInfo& gpu = cuda_inventory().gpus.front();
    chosen = emulator::card_for((10 * gpu.major) + gpu.minor).architecture;
  }
  return {.architecture = chosen, .checks = checks, .timeout_seconds = timeout_seconds, .threads = cpu_threads()};
}

std::filesystem::path companion_file(const std::string& name) {
  if (!kBuiltWithCuda) throw Unavailable("the emulator needs NVIDIA's compiler, and " + cuda_inventory().why_none);
  const std::filesystem::path folder = std::filesystem::path(own_program()).parent_path();
  for (const std::filesystem::path& file : {folder / name, folder.parent_path() / "lib/kernelscope" / name}) {
    if (std::filesystem::exists(file)) return file;
  }
  throw Unavailable(fmt::format("{} is missing from {}; build or install kernelscope again", name, folder.string()));
}

bool is_emulated_build() { return std::filesystem::path(own_program()).filename() == kEmulatedBuild; }

EmulatorOptions& emulator_options() {
  static EmulatorOptions options;
  return options;
}

}  // namespace kernelscope
