// The command line, read and checked.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "app/core/emulation.h"
#include "app/core/frame.h"
#include "app/core/setup.h"
#include "app/gl/machine.h"

namespace kernelscope {

enum class Mode : std::uint8_t {
  kWindow,
  kCapture,
  kGallery,
  kAutotest,
  kBenchmark,
  kSweep,
  kInfo,
  kList,
  kHelp,
  kVersion
};

/// How far the data may be from --expect's file.
struct Tolerances {
  double epsilon = 0;
  double threshold = 0;
  std::optional<double> l2;
};

/// A path is empty if it was not given.
struct Options {
  Mode mode = Mode::kWindow;
  Setup setup;  // the preset's, then the flags'; the demo is empty if none was named
  MachineRequest machine;
  EmulatorOptions emulator;
  Kernel kernel = Kernel::kTuned;
  bool has_kernel_flag = false;
  std::optional<int> frames;
  std::optional<Size> size;
  std::optional<float> ui_scale;
  double time = 0;
  std::filesystem::path save_preset, screenshot, record, gallery, output, expect, artifacts, report;
  std::vector<std::vector<Setting>> variants;  // of --sweep
  Tolerances tolerances;
  std::optional<int> serve_port;  // 0 for any free one
  std::vector<std::string> serve_hosts;
  std::string case_glob;
  std::string held;
  std::vector<std::string> restart_flags;  // for a restarted window: the flags that it cannot change
  bool is_live = false;                    // whether the demo runs a file of the user's
  bool watch = false;
  bool panels = false;
  bool json = false;
  bool markdown = false;
  bool debug = false;

  [[nodiscard]] Size size_or_default() const { return size.value_or(Frame().size); }
  [[nodiscard]] bool customises_demo() const {
    return !setup.settings.empty() || !setup.files.empty() || setup.kernel != KernelOptions();
  }
};

/// An option that every demo shares. A demo's parameter may have the same name only if the option is overridable, and
/// the flag then sets that parameter.
struct OptionInfo {
  std::string name;
  std::string usage;  // such as "--size=WxH"
  std::string help;
  bool is_overridable = false;
};

std::vector<OptionInfo> all_options();
/// The usage line and the options, in groups.
std::string options_help();

/// `arguments` are without the program's name. Loads any plugins, and checks the demo's parameters, so that bad input
/// is reported before a missing display or device is. Throws InputError.
Options parse_options(std::span<const char* const> arguments);

}  // namespace kernelscope
