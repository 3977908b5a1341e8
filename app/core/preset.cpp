#include "app/core/preset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/core/json.h"
#include "app/core/names.h"
#include "app/io/file.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::size_t kLargestPreset = std::size_t{1} << 20U;
constexpr int kDeepestNesting = 8;

std::string setting_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const std::string text = value.dump();
  return value.is_array() ? text.substr(1, text.size() - 2) : text;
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

Setup setup_of(const Json& preset, const std::filesystem::path& folder) {
  if (!preset.contains("version") || !preset.contains("demo")) throw InputError("it needs a 'version' and a 'demo'");
  if (!preset.at("demo").is_string() || preset.at("demo").get<std::string>().empty())
    throw InputError("its 'demo' must be a demo's name");
  if (preset.at("version") != kFormatVersion && preset.at("version") != std::to_string(kFormatVersion)) {
    throw InputError(fmt::format("its format version is {}, and this kernelscope reads version {}",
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
      setup.settings.emplace_back(group == "set" ? own_parameter(entry.key()) : entry.key(),
                                  setting_text(entry.value()));
    }
  }
  return setup;
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./,+=").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

void save_preset(const std::filesystem::path& path, const Runner& runner) {
  const Setup setup = runner.setup();
  Json preset{{"version", kFormatVersion}, {"demo", setup.demo},           {"seed", setup.seed},
              {"files", Json::array()},    {"parameters", Json::object()}, {"camera", Json::object()}};
  for (const std::filesystem::path& file : setup.files) preset["files"].push_back(std::filesystem::absolute(file));
  for (const Parameter& parameter : runner.parameters().all()) {
    const char* group = parameter.is_view ? "camera" : "parameters";
    preset[is_own(parameter.name) ? "set" : group][std::string(bare_name(parameter.name))] =
        json_of(parameter, parameter.value());
  }
  if (!setup.kernel.input.empty()) preset["input"] = std::filesystem::absolute(setup.kernel.input);
  if (!setup.kernel.defines.empty()) preset["defines"] = setup.kernel.defines;
  if (setup.kernel.fast_math) preset["fast-math"] = true;
  write_file(path, text_of(preset));
}

Setup load_preset(const std::filesystem::path& path) {
  const std::string text = read_file(path, kLargestPreset);
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepestNesting) throw InputError("it is nested too deeply");
    return true;
  };
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("cannot read the preset '{}': {}", path.string(), why));
  };
  try {
    return setup_of(Json::parse(text, limit_depth, true, /*ignore_comments=*/true), path.parent_path());
  } catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw refusal(why.substr(why.find("] ") + 2));  // after the library's own code for the error
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

std::vector<std::string> arguments_of(const Runner& runner) {
  const Setup setup = runner.setup();
  std::vector words{setup.demo};
  const auto add_path = [&](const char* flag, const std::filesystem::path& path) {
    if (!path.empty()) words.push_back(flag + std::filesystem::absolute(path).string());
  };
  add_path("--plugin=", runner.info().plugin);
  for (const std::filesystem::path& file : setup.files) add_path("--file=", file);
  add_path("--input=", setup.kernel.input);
  for (const Parameter& parameter : runner.parameters().all()) {
    // A size is always given, because its default depends on the device.
    if (is_own(parameter.name) || (parameter.value() == parameter.default_value() && !parameter.cpu_size())) continue;
    words.push_back(fmt::format("--{}={}", parameter.name, to_text(parameter.value())));
  }
  for (const auto& [name, value] : setup.settings) {
    if (is_own(name)) words.insert(words.end(), {"--set", fmt::format("{}={}", bare_name(name), value)});
  }
  for (const std::string& define : setup.kernel.defines) words.insert(words.end(), {"--define", define});
  if (setup.kernel.fast_math) words.emplace_back("--fast-math");
  if (setup.seed != Setup().seed) words.push_back(fmt::format("--seed={}", setup.seed));
  if (runner.frame().kernel == Kernel::kSimple) words.emplace_back("--kernel=simple");
  if (!runner.frame().device.is_gpu() && !cuda_inventory().gpus.empty()) words.emplace_back("--device=cpu");
  return words;
}

std::string command_line_of(const Runner& runner) {
  std::string line = "kernelscope";
  for (const std::string& word : arguments_of(runner)) {
    const std::size_t value = word.starts_with("--") ? word.find('=') + 1 : 0;
    line += fmt::format(" {}{}", word.substr(0, value), shell_quoted(word.substr(value)));
  }
  return line;
}

}  // namespace kernelscope
