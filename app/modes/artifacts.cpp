#include "app/modes/artifacts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/io/data_file.h"

namespace kernelscope {
namespace {

Picture picture_of(const Array& array, bool is_opaque) {
  const std::size_t channels = array.shape.at(2);
  Picture picture{.size = {static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])},
                  .is_grey = channels == 1};
  picture.has_alpha = !picture.is_grey && !is_opaque;
  const auto level = [&](std::size_t i) {
    return static_cast<std::uint8_t>(std::isnan(array.values[i]) ? 255
                                                                 : std::min(std::abs(array.values[i]) + 0.5F, 255.0F));
  };
  for (std::size_t i = 0; i < array.values.size(); i += channels) {
    const std::size_t channel_step = picture.is_grey ? 0 : 1;
    picture.pixels.push_back({level(i), level(i + channel_step), level(i + (2 * channel_step)),
                              picture.has_alpha ? level(i + 3) : std::uint8_t{255}});
  }
  return picture;
}

}  // namespace

void write_artifacts(const std::filesystem::path& folder, const std::string& demo, const Check& check) {
  const Comparison& evidence = check.evidence;
  std::string stem = demo + "-" + check.name;
  std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');

  const auto write = [&](std::string_view role, const std::vector<double>& values) {
    if (values.empty()) return;
    const bool has_shape = evidence.fills_shape() && values.size() == evidence.expected.size();
    const Array array{has_shape ? evidence.shape : std::vector{values.size()}, {values.begin(), values.end()}};
    write_data(folder / fmt::format("{}-{}.npy", stem, role), array);
    if (has_shape && evidence.is_picture) {
      write_data(folder / fmt::format("{}-{}.png", stem, role), picture_of(array, role == "difference"));
    }
  };
  std::vector<double> difference(std::min(evidence.actual.size(), evidence.expected.size()));
  for (std::size_t i = 0; i < difference.size(); ++i) difference[i] = evidence.actual[i] - evidence.expected[i];
  write("actual", evidence.actual);
  write("expected", evidence.expected);
  write("difference", difference);
}

}  // namespace kernelscope
