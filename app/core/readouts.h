#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace kernelscope {

/// Something that a demo reports: a line in the panel and a key in the JSON. A series is plotted.
/// With no key it is only in the panel. With no label a number is only in the JSON, and a text is a paragraph.
struct Readout {
  enum class Tint : std::uint8_t { kUsual, kRed, kGreen, kBlue };

  std::string key;    // snake_case; scripts rely on it
  std::string label;  // for the panel
  std::variant<double, std::string, std::vector<float>, std::int64_t, bool> value;
  std::string unit{};
  Tint tint = Tint::kUsual;  // of a plot
};

using Readouts = std::vector<Readout>;

}  // namespace kernelscope
