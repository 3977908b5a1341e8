#include "app/cli/setup_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/demo_instance.h"
#include "app/core/names.h"
#include "app/core/preset.h"
#include "app/demos/demo_table.h"
#include "app/os/file.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// Adds each --name=value or --name value to `settings`, and returns the demo's name if there is one.
std::string take_leftovers(const std::vector<std::string>& leftovers, std::vector<Setting>& settings) {
  std::string demo;
  for (std::size_t i = 0; i < leftovers.size(); ++i) {
    const std::string& word = leftovers[i];
    const std::size_t equals = word.find('=');
    if (word.starts_with("--") && equals != std::string::npos) {
      settings.emplace_back(word.substr(2, equals - 2), word.substr(equals + 1));
    } else if (word.starts_with("--")) {
      const bool has_value = i + 1 < leftovers.size() && !leftovers[i + 1].starts_with("--");
      settings.emplace_back(word.substr(2), has_value ? leftovers[++i] : "");
    } else if (word.starts_with('-')) {
      throw InputError(fmt::format("unknown flag {}; flags begin with two dashes", word));
    } else if (demo.empty() && extension_of(word) == ".cu") {
      throw InputError(
          fmt::format("run a program that has a main() with 'kernelscope check {0}', and a live file with 'kernelscope "
                      "live --file={0}'",
                      word));
    } else if (!demo.empty()) {
      throw InputError(fmt::format("unexpected '{}' after the demo's name; a file is given as --file=PATH", word));
    } else {
      demo = find_demo(word).name;
    }
  }
  return demo;
}

/// Removes a preset's choice of a built-in input, which would otherwise be used instead of the file that --file names.
void drop_built_in_input(Setup& setup) {
  const DemoInstance instance(find_demo(setup.demo));
  for (const Parameter& parameter : instance.parameters().all()) {
    if (parameter.is_reset_by_file)
      std::erase_if(setup.settings, [&](const Setting& setting) { return setting.first == parameter.name; });
  }
}

void move_options_to_parameters(Setup& setup, std::vector<Setting>& options) {
  const DemoInstance instance(find_demo(setup.demo));
  const auto is_parameter = [&](const Setting& each) {
    return std::ranges::count(instance.parameters().all(), each.first, &Parameter::name) > 0;
  };
  std::ranges::copy_if(options, std::back_inserter(setup.settings), is_parameter);
  std::erase_if(options, is_parameter);
}

void apply_kernel_flags(KernelOptions& kernel, const KernelOptions& flags) {
  const auto name_of = [](const std::string& define) { return define.substr(0, define.find('=')); };
  for (const std::string& define : flags.defines) {
    require_define(define);
    std::erase_if(kernel.defines, [&](const std::string& earlier) { return name_of(earlier) == name_of(define); });
    kernel.defines.push_back(define);
  }
  if (!flags.input.empty()) kernel.input = flags.input;
  kernel.fast_math = kernel.fast_math || flags.fast_math;
}

void check_for_demo(Setup setup, const std::vector<OptionInfo>& options, std::vector<std::string_view> known) {
  const DemoInfo& demo = find_demo(setup.demo);
  const DemoInstance plain(demo);
  for (const Parameter& parameter : plain.parameters().all()) {
    const auto same = std::ranges::find(options, parameter.name, &OptionInfo::name);
    if (same != options.end() && !same->is_overridable)
      throw std::logic_error(fmt::format("cannot declare the parameter '{}': the name is taken", parameter.name));
    known.emplace_back(parameter.name);
  }
  for (const auto& [name, value] : setup.settings) {
    if (!is_source_parameter(name) && std::ranges::count(plain.parameters().all(), name, &Parameter::name) == 0)
      throw InputError(unknown_flag(name, known));
  }
  // The eye and the target cannot be checked without opening the file: far from 0, floats can tell them apart only
  // relative to the file's origin.
  if (!setup.files.empty())
    std::erase_if(setup.settings, [](const Setting& each) { return each.first == "eye" || each.first == "target"; });
  setup.files.clear();
  setup.kernel.input.clear();
  const DemoInstance checked(demo, setup);
}

void check_without_demo(const Setup& setup, const std::vector<std::string_view>& known) {
  if (setup.kernel != KernelOptions() || std::ranges::any_of(setup.settings, is_source_parameter, &Setting::first))
    throw InputError("--set, --input, --define and --fast-math need 'kernelscope live'");
  if (!setup.settings.empty()) {
    const std::string& name = setup.settings.front().first;
    for (const DemoInfo& demo : all_demos()) {
      if (std::ranges::count(DemoInstance(demo).parameters().all(), name, &Parameter::name) == 0) continue;
      throw InputError(
          fmt::format("--{0} belongs to a demo; name it, as in 'kernelscope {1} --{0}=...'", name, demo.name));
    }
    throw InputError(unknown_flag(name, known));
  }
  if (!setup.files.empty()) throw InputError("--file needs a demo, as in 'kernelscope denoise --file=...'");
}

}  // namespace

Setup checked_setup(SetupFlags& flags, const std::vector<OptionInfo>& options) {
  Setup setup = flags.preset.empty() ? Setup() : load_preset(flags.preset, all_demos());
  if (!flags.preset.empty() && !flags.files.empty()) drop_built_in_input(setup);
  if (const std::string named = take_leftovers(flags.leftovers, setup.settings); !named.empty()) {
    if (!flags.preset.empty() && find_demo(setup.demo).name != named)
      throw InputError(fmt::format("the preset '{}' is for {}, not {}", flags.preset, setup.demo, named));
    setup.demo = named;
  }
  if (!setup.demo.empty() && !flags.overridable.empty()) move_options_to_parameters(setup, flags.overridable);
  setup.settings.insert(setup.settings.end(), flags.source_settings.begin(), flags.source_settings.end());
  if (!flags.files.empty()) setup.files = flags.files;
  apply_kernel_flags(setup.kernel, flags.kernel);
  setup.seed = flags.seed.value_or(setup.seed);

  std::vector<std::string_view> known;
  std::ranges::transform(options, std::back_inserter(known), &OptionInfo::name);
  setup.demo.empty() ? check_without_demo(setup, known) : check_for_demo(setup, options, known);
  return setup;
}

}  // namespace kernelscope
