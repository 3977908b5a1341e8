#include "app/cli/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "app/cli/flags.h"
#include "app/core/names.h"
#include "app/core/preset.h"
#include "app/demos/demo_table.h"
#include "app/demos/plugins.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr Range kFrameRange{1, 1e9};
constexpr Range kSideRange{1, 16384};
constexpr Range kTimeRange{-1e9, 1e9};
constexpr Range kErrorRange{0, 1e30};
constexpr Range kUiScaleRange{0.5, 8};
constexpr Range kOrdinalRange{0, 1e6};

struct ModeFlag {
  std::string_view name;
  Mode mode;
};

constexpr auto kModeFlags = std::to_array<ModeFlag>({{"list", Mode::kList},
                                                     {"info", Mode::kInfo},
                                                     {"autotest", Mode::kAutotest},
                                                     {"benchmark", Mode::kBenchmark},
                                                     {"gallery", Mode::kGallery},
                                                     {"screenshot", Mode::kCapture},
                                                     {"record", Mode::kCapture},
                                                     {"output", Mode::kCapture},
                                                     {"expect", Mode::kCapture},
                                                     {"save-preset", Mode::kCapture}});

/// The first would be ignored without the second.
constexpr auto kNeeds = std::to_array<std::pair<std::string_view, std::string_view>>({{"panels", "screenshot"},
                                                                                      {"epsilon", "expect"},
                                                                                      {"threshold", "expect"},
                                                                                      {"l2", "expect"},
                                                                                      {"artifacts", "autotest"},
                                                                                      {"case", "benchmark"},
                                                                                      {"markdown", "list"}});

Mode mode_of(const Flags& flags) {
  if (flags.has("help")) return Mode::kHelp;
  if (flags.has("version")) return Mode::kVersion;
  for (const auto& [option, needed] : kNeeds) {
    if (flags.has(option) && !flags.has(needed)) throw InputError(fmt::format("--{} needs --{}", option, needed));
  }
  const ModeFlag* chosen = nullptr;
  for (const ModeFlag& flag : kModeFlags) {
    if (!flags.has(flag.name) || (flag.name == "expect" && flags.has("benchmark"))) continue;
    if (chosen != nullptr && chosen->mode != flag.mode) {
      throw InputError(fmt::format("--{} and --{} cannot be used together", chosen->name, flag.name));
    }
    chosen = &flag;
  }
  if (chosen != nullptr) return chosen->mode;
  return flags.has("json") ? Mode::kCapture : Mode::kWindow;
}

void add_live_flags(const Flags& flags, Setup& setup) {
  for (const std::string& assignment : flags.values("set")) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("--set must be NAME=VALUE, not '{}'", assignment));
    setup.settings.emplace_back(own_parameter(assignment.substr(0, equals)), assignment.substr(equals + 1));
  }
  for (const std::string& define : flags.values("define")) {
    require_define(define);
    const auto name_of = [](const std::string& text) { return text.substr(0, text.find('=')); };
    std::erase_if(setup.kernel.defines,
                  [&](const std::string& earlier) { return name_of(earlier) == name_of(define); });
    setup.kernel.defines.push_back(define);
  }
  if (const auto input = flags.value("input")) setup.kernel.input = *input;
  if (flags.has("fast-math")) setup.kernel.fast_math = true;
}

/// Else a preset's choice would hide the file that a flag names.
void drop_built_in_input(Setup& setup) {
  const Runner runner(find_demo(setup.demo));
  for (const Parameter& parameter : runner.parameters().all()) {
    if (parameter.is_reset_by_file)
      std::erase_if(setup.settings, [&](const Setting& setting) { return setting.first == parameter.name; });
  }
}

Setup setup_of(const Flags& flags) {
  for (const std::string& word : flags.words) {
    if (word.starts_with('-')) throw InputError(fmt::format("unknown flag {}; flags begin with two dashes", word));
  }
  const std::optional<std::string> preset = flags.value("preset");
  Setup setup = preset ? load_preset(*preset, all_demos()) : Setup();
  if (!flags.words.empty()) {
    const std::string& named = find_demo(flags.words[0]).name;
    if (preset && find_demo(setup.demo).name != named) {
      throw InputError(fmt::format("the preset '{}' is for {}, not {}", *preset, setup.demo, named));
    }
    setup.demo = named;
  }
  if (flags.words.size() > 1) {
    throw InputError(
        fmt::format("unexpected '{}' after the demo's name; a file is given as --file=PATH", flags.words[1]));
  }
  if (preset && flags.has("file")) drop_built_in_input(setup);
  setup.settings.insert(setup.settings.end(), flags.parameters.begin(), flags.parameters.end());
  if (const auto files = flags.values("file"); !files.empty()) setup.files.assign(files.begin(), files.end());
  add_live_flags(flags, setup);
  if (const auto seed = flags.value("seed")) setup.seed = parse_integer("seed", *seed, kSeedRange);
  return setup;
}

MachineRequest machine_of(const Flags& flags) {
  MachineRequest request;
  const std::string device = flags.value("device").value_or("auto");
  if (std::ranges::all_of(device, [](unsigned char letter) { return std::isdigit(letter) != 0; })) {
    request.processor = MachineRequest::Processor::kCuda;
    request.ordinal = static_cast<int>(parse_integer("device", device, kOrdinalRange));
  } else {
    request.processor = static_cast<MachineRequest::Processor>(pick_choice("device", device, {"auto", "cpu", "cuda"}));
  }
  request.interop = static_cast<MachineRequest::Interop>(
      pick_choice("interop", flags.value("interop").value_or("auto"), {"auto", "on", "off"}));
  return request;
}

Size size_of(const std::string& text) {
  const std::size_t times = text.find_first_of("xX");
  if (times == std::string::npos) throw InputError(fmt::format("--size must be like 1280x720, not '{}'", text));
  const auto side = [](std::string_view part) { return static_cast<int>(parse_integer("size", part, kSideRange)); };
  return {side(text.substr(0, times)), side(text.substr(times + 1))};
}

Allowed allowed_of(const Flags& flags) {
  if (flags.has("benchmark")) {
    if (flags.has("epsilon") || flags.has("l2")) throw InputError("times are compared by --threshold alone");
    return {.threshold = parse_number("threshold", flags.value("threshold").value_or("0.1"), {0, 1000})};
  }
  Allowed allowed{.epsilon = parse_number("epsilon", flags.value("epsilon").value_or("0"), kErrorRange),
                  .threshold = parse_number("threshold", flags.value("threshold").value_or("0"), {0, 1})};
  if (const auto l2 = flags.value("l2")) {
    if (flags.has("epsilon") || flags.has("threshold")) throw InputError("--l2 replaces --epsilon and --threshold");
    allowed.l2 = parse_number("l2", *l2, kErrorRange);
  }
  return allowed;
}

}  // namespace

Options parse_options(std::span<const char* const> arguments) {
  const Flags flags = split_flags(arguments);
  for (const std::string& plugin : flags.values("plugin")) load_plugin(plugin);
  const auto path = [&](std::string_view option) { return std::filesystem::path(flags.value(option).value_or("")); };
  Options options{.mode = mode_of(flags),
                  .setup = setup_of(flags),
                  .machine = machine_of(flags),
                  .kernel = static_cast<Kernel>(
                      pick_choice("kernel", flags.value("kernel").value_or("tuned"), {"tuned", "simple"})),
                  .names_kernel = flags.has("kernel"),
                  .time = parse_number("time", flags.value("time").value_or("0"), kTimeRange),
                  .save_preset = path("save-preset"),
                  .screenshot = path("screenshot"),
                  .record = path("record"),
                  .gallery = path("gallery"),
                  .output = path("output"),
                  .expect = path("expect"),
                  .artifacts = path("artifacts"),
                  .allowed = allowed_of(flags),
                  .case_glob = flags.value("case").value_or(""),
                  .held = flags.value("held").value_or(""),
                  .watch = flags.has("watch"),
                  .panels = flags.has("panels"),
                  .json = flags.has("json"),
                  .markdown = flags.has("markdown"),
                  .debug = flags.has("debug")};
  if (const auto text = flags.value("frames"))
    options.frames = static_cast<int>(parse_integer("frames", *text, kFrameRange));
  if (const auto text = flags.value("size")) options.size = size_of(*text);
  if (const auto text = flags.value("ui-scale")) {
    options.ui_scale = static_cast<float>(parse_number("ui-scale", *text, kUiScaleRange));
  }
  for (const char* option : {"plugin", "interop", "ui-scale"}) {
    for (const std::string& value : flags.values(option))
      options.lasting_flags.push_back(fmt::format("--{}={}", option, value));
  }
  if (options.debug) options.lasting_flags.emplace_back("--debug");
  return options;
}

}  // namespace kernelscope
