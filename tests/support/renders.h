// For tests that render a flat model whose radiance is known. The camera looks down z at the square from -1 to 1.
#pragma once

#include <array>

#include "app/core/runner.h"
#include "app/demos/demo_table.h"
#include "app/io/image/picture_file.h"
#include "app/os/file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope {

/// The radiance in the middle of the square's top left, top right, bottom left and bottom right quarter.
using Quarters = std::array<Vec3f, 4>;

inline constexpr Vec3f kRed{1, 0, 0};
inline constexpr Vec3f kGreen{0, 1, 0};
inline constexpr Vec3f kBlue{0, 0, 1};
inline constexpr Vec3f kWhite{1, 1, 1};
inline constexpr Vec3f kBlack{};

/// Red, green, blue and white quarters, with those alphas.
inline Picture board(std::array<std::uint8_t, 4> alphas = {255, 255, 255, 255}) {
  Picture picture{.size = {32, 32}, .has_alpha = true};
  for (int i = 0; i < 32 * 32; ++i) {
    const int quarter = (i % 32 / 16) + (2 * (i / 32 / 16));
    const auto level = [&](int own) { return static_cast<std::uint8_t>(quarter == own || quarter == 3 ? 255 : 0); };
    picture.pixels.push_back({level(0), level(1), level(2), alphas.at(quarter)});
  }
  return picture;
}

class Renders : public OnEachDevice {
 protected:
  [[nodiscard]] std::filesystem::path at(const std::string& name) const { return folder_.path() / name; }

  /// With both kernels, under a uniform sky. `more` comes last.
  void expect_radiance(const std::string& name, const char* sky, const Quarters& expected, float tolerance = 0.01F,
                       const std::vector<Setting>& more = {}) const {
    std::vector<Setting> settings{
        {"environment", sky}, {"eye", "0,0,5.67128"}, {"target", "0,0,0"}, {"fov", "20"}, {"samples", "256"}};
    settings.insert(settings.end(), more.begin(), more.end());
    const auto runner = start({"raytracer", settings, {at(name)}});
    for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
      runner->set_kernel(kernel);
      runner->demo().restart();
      runner->step({16, 16}, 0);
      const std::vector<float> values = std::get<Array>(runner->demo().results(runner->canvas(), ".npy")).values;
      for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        const std::size_t first = 3 * ((16 * (3 + (quarter / 2 * 8))) + 3 + (quarter % 2 * 8));
        const auto mean = [&](std::size_t at) {
          return (values[at] + values[at + 3] + values[at + 48] + values[at + 51]) / 4;
        };
        const auto [r, g, b] = expected.at(quarter);
        EXPECT_THAT((std::array{mean(first), mean(first + 1), mean(first + 2)}),
                    testing::Pointwise(testing::FloatNear(tolerance), {r, g, b}))
            << "in quarter " << quarter << " with the " << name_of(kernel) << " kernel";
      }
    }
  }

 private:
  ScratchFolder folder_;
};

}  // namespace kernelscope
