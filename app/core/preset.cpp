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
  const std::vector<std::string_view> known{"version", "demo", "seed", "files", "parameters", "camera"};
  for (const auto& entry : preset.items()) {
    if (std::ranges::count(known, entry.key()) != 0) continue;
    throw InputError(
        fmt::format("unknown key '{}'; did you mean '{}'?", entry.key(), nearest_name(entry.key(), known)));
  }
}

Setup setup_of(const Json& preset, const std::filesystem::path& folder) {
  if (!preset.contains("version") || !preset.contains("demo")) throw InputError("it needs a 'version' and a 'demo'");
  if (preset.at("version") != kFormatVersion) {
    throw InputError(fmt::format("its format version is {}, and this kernelscope reads version {}",
                                 preset.at("version").dump(), kFormatVersion));
  }
  require_known_keys(preset);
  Setup setup{.demo = preset.at("demo").get<std::string>()};
  if (preset.contains("seed")) setup.seed = parse_integer("seed", setting_text(preset.at("seed")), kSeedRange);
  for (const std::string& file : preset.value("files", std::vector<std::string>()))
    setup.files.push_back(folder / file);
  for (const char* group : {"parameters", "camera"}) {
    const Json values = preset.value(group, Json::object());
    if (!values.is_object()) throw InputError(fmt::format("'{}' must be an object", group));
    for (const auto& entry : values.items()) setup.settings.emplace_back(entry.key(), setting_text(entry.value()));
  }
  return setup;
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_./,+").find(static_cast<char>(letter)) != std::string::npos;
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
    preset[parameter.is_view ? "camera" : "parameters"][parameter.name] = json_of(parameter, parameter.value());
  }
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

std::string command_line_of(const Runner& runner) {
  const Setup setup = runner.setup();
  std::string line = "kernelscope " + setup.demo;
  for (const std::filesystem::path& file : setup.files) {
    line += " --file=" + shell_quoted(std::filesystem::absolute(file).string());
  }
  for (const Parameter& parameter : runner.parameters().all()) {
    // A size is always given, because its default depends on the device.
    if (parameter.value() == parameter.default_value() && !parameter.cpu_size()) continue;
    line += fmt::format(" --{}={}", parameter.name, shell_quoted(to_text(parameter.value())));
  }
  if (setup.seed != Setup().seed) line += fmt::format(" --seed={}", setup.seed);
  if (runner.frame().kernel == Kernel::kSimple) line += " --kernel=simple";
  if (!runner.frame().device.is_gpu() && !cuda_inventory().gpus.empty()) line += " --device=cpu";
  return line;
}

}  // namespace kernelscope
