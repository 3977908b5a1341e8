// Each demo's picture, against a stored one.
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

struct Golden {
  std::string name;
  Words arguments;
  bool is_exact = true;  // false for triangles and points, at whose edges rasterisers differ, and for random samples

  [[nodiscard]] std::filesystem::path path() const { return source_path("tests/golden") / (name + ".png"); }

  [[nodiscard]] bool accepts(const Picture& picture) const {
    const Difference found = measure_difference(picture, read_picture(path()), is_exact ? 3 : 12);
    return found.beyond_epsilon < found.values / (is_exact ? 200 : 50);
  }
};

/// `reduce` is zoomed past its bars of times, and `ode` stays on the CPU, since a GPU's frame differs too much.
std::vector<Golden> goldens() {
  return {{"live", {"live", "--example=gradient", "--set", "speed=1"}},
          {"sine", {"sine", "--grid=48", "--frequency=4", "--style=surface"}, false},
          {"nbody", {"nbody", "--model=collision", "--bodies=3000", "--dt=0.01"}, false},
          {"raytracer", {"raytracer", "--scene=cornell", "--samples=32", "--bounces=4"}, false},
          {"sobel", {"sobel", "--scale=2", "--cutoff=0", "--zoom=6"}},
          {"box", {"box", "--radius=30", "--passes=2"}},
          {"gaussian", {"gaussian", "--sigma=6", "--order=1"}},
          {"bilateral", {"bilateral", "--radius=7", "--add-noise=0.05", "--zoom=3", "--split=0.2"}},
          {"histogram", {"histogram", "--bins=64"}},
          {"summed_area", {"summed-area", "--radius=60", "--reach=0.5"}},
          {"lyapunov", {"lyapunov", "--resolution=48", "--range=0,3.4", "--cut=0.9", "--surface=-0.35"}, false},
          {"terrain", {"isosurface", "--field=terrain", "--resolution=48", "--octaves=4"}, false},
          {"caves", {"isosurface", "--field=caves", "--resolution=48", "--octaves=3"}, false},
          {"fusion", {"fusion", "--pixels=200", "--shots=9", "--voxel=0.02"}, false},
          {"ode", {"ode", "--model=van-der-pol", "--count=512", "--dt=0.02", "--pace=0", "--device=cpu"}, false},
          {"align", {"align", "--length=2000", "--pace=0"}},
          {"nonce", {"nonce", "--count=2000", "--pace=0"}},
          {"sort", {"sort", "--count=30000", "--pace=0.05", "--method=merge"}},
          {"denoise", {"denoise", "--method=nlm", "--add-noise=0.08", "--zoom=8"}},
          {"reduce", {"reduce", "--count=20000", "--pace=0.05", "--zoom=1.6", "--center-y=0.3"}}};
}

class GoldenFrame : public WithProgram, public testing::WithParamInterface<Golden> {};

TEST_P(GoldenFrame, LooksAsItDidAndLikeNoOther) {
  const Golden& own = GetParam();
  const Words arguments = own.arguments + Words{"--size=192x108", "--seed=1", "--time=0.5", "--frames=2"};
  if (std::getenv("KERNELSCOPE_UPDATE_GOLDEN") != nullptr)
    succeed(arguments + Words{"--screenshot=" + own.path().string()});
  succeed(arguments + Words{"--screenshot=now.png"});
  const Picture now = read_picture(at("now.png"));
  for (const Golden& golden : goldens()) EXPECT_EQ(golden.accepts(now), golden.name == own.name) << golden.name;
}

INSTANTIATE_TEST_SUITE_P(, GoldenFrame, testing::ValuesIn(goldens()), [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace kernelscope
