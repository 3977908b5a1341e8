#include "app/window/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/demos/plugins.h"

namespace kernelscope {
namespace {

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

std::vector<std::string> arguments_of(const Runner& runner) {
  const Setup setup = runner.setup();
  std::vector words{setup.demo};
  const auto add_path = [&](const char* flag, const std::filesystem::path& path) {
    if (!path.empty()) words.push_back(flag + std::filesystem::absolute(path).string());
  };
  add_path("--plugin=", plugin_of(runner.info()));
  for (const std::filesystem::path& file : setup.files) add_path("--file=", file);
  add_path("--input=", setup.kernel.input);
  for (const Parameter& parameter : runner.parameters().all()) {
    // A size is always given, because its default depends on the device.
    if (is_source_parameter(parameter.name) ||
        (parameter.value() == parameter.default_value() && !parameter.cpu_size()))
      continue;
    words.push_back(fmt::format("--{}={}", parameter.name, to_text(parameter.value())));
  }
  for (const auto& [name, value] : setup.settings) {
    if (is_source_parameter(name)) words.insert(words.end(), {"--set", fmt::format("{}={}", bare_name(name), value)});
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
