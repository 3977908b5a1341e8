#include "app/live/course_trials.h"

#include "app/live/compiler.h"

namespace kernelscope::live {
namespace {

/// An example gets those of these that it declares. Each is odd, and a little more than a whole number of tiles.
constexpr std::array<std::pair<const char*, const char*>, 5> kAwkwardValues{
    {{"count", "9001"}, {"threads", "96"}, {"rows", "67"}, {"columns", "131"}, {"side", "131"}}};

std::string ladder_of(std::size_t example) {
  if (example >= example_names().size()) return "";
  return example_names()[example].substr(0, example_names()[example].find('-'));
}

}  // namespace

void test_course(Trials& trials, std::string_view chooser) {
  std::vector<std::size_t> examples;
  for (std::size_t i = 0; i < example_names().size(); ++i) {
    const bool has_reference = example_source(i).text.find("gpu.check<") != std::string::npos;
    if (has_reference && ladder_of(i) != "bug" && (trials.frame().device.is_gpu() || ladder_of(i) != ladder_of(i + 1)))
      examples.push_back(i);
  }
  compile_examples(trials.frame().device, examples);
  for (const std::size_t example : examples) {
    const std::string& name = example_names()[example];
    const std::string text = example_source(example).text;
    std::vector<Setting> settings{{std::string(chooser), name}};
    for (const auto& [parameter, value] : kAwkwardValues) {
      if (text.find("KS_PARAMETER(int, " + std::string(parameter) + ",") != std::string::npos)
        settings.emplace_back(source_parameter_name(parameter), value);
    }
    try {
      trials.run(name, settings, 2);
    } catch (const Unavailable& error) {
      trials.skip(name + ": " + error.what());  // there is no compiler
    }
  }
}

}  // namespace kernelscope::live
