#include "app/core/preset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/core/json.h"
#include "app/core/names.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 2;
constexpr std::size_t kMaxPresetBytes = std::size_t{1} << 20U;

std::string setting_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const std::string text = value.dump();
  return value.is_array() ? text.substr(1, text.size() - 2) : text;
}

Json with_lower_case_keys(const Json& object) {
  Json lowered = Json::object();
  for (const auto& entry : object.items()) lowered[lower_case(entry.key())] = entry.value();
  return lowered;
}

void require_known_keys(const Json& preset) {
  const std::vector<std::string_view> known{"version", "demo", "seed",  "files",   "parameters",
                                            "camera",  "set",  "input", "defines", "fast-math"};
  for (const auto& entry : preset.items()) {
    if (std::ranges::count(known, entry.key()) != 0) continue;
    throw InputError(
        fmt::format("unknown key '{}'; did you mean '{}'?", entry.key(), nearest_name(entry.key(), known)));
  }
}

/// The path of `file` relative to `folder`. It keeps the user's spelling if that still leads to the file, and otherwise
/// resolves the symbolic links among its folders.
fs::path relative_to(const fs::path& folder, const fs::path& file) {
  const fs::path whole = fs::absolute(file);
  fs::path typed = whole.lexically_normal().lexically_relative(folder.lexically_normal());
  if (resolved(folder / typed) == resolved(whole)) return typed;
  return (resolved(whole.parent_path()) / whole.filename()).lexically_relative(resolved(folder));
}

bool names_file(const Parameter& parameter, const std::string& value) {
  return !parameter.extension.empty() && extension_of(value) == parameter.extension;
}

/// In version 1 presets, a parameter's path was relative to the working folder, so a file found there is preferred.
void locate_parameter_files(Setup& setup, int version, const fs::path& folder, std::span<const DemoInfo> demos) {
  const auto demo = std::ranges::find(demos, lower_case(setup.demo), &DemoInfo::name);
  if (demo == demos.end()) return;
  Parameters parameters;
  const std::unique_ptr<Demo> instance = demo->make();
  instance->declare(parameters);
  for (auto& [name, value] : setup.settings) {
    const auto parameter = std::ranges::find(parameters.all(), name, &Parameter::name);
    std::error_code ignored;
    if (parameter != parameters.all().end() && names_file(*parameter, value) &&
        (version > 1 || !fs::exists(value, ignored)))
      value = folder / value;
  }
}

Setup setup_of(const Json& preset, const fs::path& folder, std::span<const DemoInfo> demos) {
  if (!preset.contains("version") || !preset.contains("demo")) throw InputError("it needs a 'version' and a 'demo'");
  if (!preset.at("demo").is_string() || preset.at("demo").get<std::string>().empty())
    throw InputError("its 'demo' must be a demo's name");
  const double number = number_from<double>(setting_text(preset.at("version"))).value_or(0);
  if (number < 1 || number > kFormatVersion || number != std::floor(number)) {
    throw InputError(fmt::format("its format version is {}, and this kernelscope reads versions 1 to {}",
                                 preset.at("version").dump(), kFormatVersion));
  }
  require_known_keys(preset);
  Setup setup{.demo = preset.at("demo").get<std::string>()};
  if (preset.contains("seed")) setup.seed = parse_integer("seed", setting_text(preset.at("seed")), kSeedRange);
  for (const std::string& file : preset.value("files", std::vector<std::string>()))
    setup.files.push_back(folder / file);
  if (preset.contains("input")) setup.kernel.input = folder / preset.at("input").get<std::string>();
  setup.kernel.defines = preset.value("defines", std::vector<std::string>());
  std::ranges::for_each(setup.kernel.defines, require_define);
  setup.kernel.fast_math = preset.value("fast-math", false);
  for (const std::string group : {"parameters", "camera", "set"}) {
    const Json values = preset.value(group, Json::object());
    if (!values.is_object()) throw InputError(fmt::format("'{}' must be an object", group));
    for (const auto& entry : values.items()) {
      setup.settings.emplace_back(group == "set" ? source_parameter_name(entry.key()) : lower_case(entry.key()),
                                  setting_text(entry.value()));
    }
  }
  locate_parameter_files(setup, static_cast<int>(number), folder, demos);
  return setup;
}

}  // namespace

void save_preset(const std::filesystem::path& path, const Runner& runner, Consent consent) {
  const fs::path folder = fs::absolute(path).parent_path();
  const Setup setup = runner.setup();
  Json preset{{"version", kFormatVersion}, {"demo", setup.demo},           {"seed", setup.seed},
              {"files", Json::array()},    {"parameters", Json::object()}, {"camera", Json::object()}};
  for (const std::filesystem::path& file : setup.files) preset["files"].push_back(relative_to(folder, file));
  for (const Parameter& parameter : runner.parameters().all()) {
    const char* group = parameter.is_view ? "camera" : "parameters";
    Value value = parameter.value();
    if (names_file(parameter, to_text(value))) value = relative_to(folder, to_text(value)).string();
    preset[is_source_parameter(parameter.name) ? "set" : group][std::string(parameter.label())] =
        json_of(parameter, value);
  }
  if (!setup.kernel.input.empty()) preset["input"] = relative_to(folder, setup.kernel.input);
  if (!setup.kernel.defines.empty()) preset["defines"] = setup.kernel.defines;
  if (setup.kernel.fast_math) preset["fast-math"] = true;
  write_file(path, text_of(preset), consent);
}

Setup load_preset(const std::filesystem::path& path, std::span<const DemoInfo> demos) {
  const std::string text = read_file(path, kMaxPresetBytes);
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("cannot read the preset '{}': {}", path.string(), why));
  };
  try {
    return setup_of(with_lower_case_keys(parse_json(text)), path.parent_path(), demos);
  } catch (const Json::exception& error) {
    throw refusal(reason_in(error));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

}  // namespace kernelscope
