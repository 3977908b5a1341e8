// The window greys the parameters that have no effect.
#include "app/io/npy.h"
#include "app/os/file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

std::vector<std::string> greyed_in(const kernelscope::Setup& setup) {
  Runner runner(find_demo(setup.demo), std::make_unique<DeviceStorage>(Device::cpu()), setup, Sizes::kToSuitDevice);
  runner.step({8, 8}, 0, true);
  std::vector<std::string> names;
  for (const Parameter& parameter : runner.parameters().all()) {
    if (runner.parameters().has_no_effect(parameter)) names.push_back(parameter.name);
  }
  return names;
}

using GreyedParameters = InEmptyFolder;

TEST_F(GreyedParameters, AreThoseOfTheBuiltInInput) {
  struct Example {
    std::string demo, file, contents;
    std::vector<std::string> greyed;
  };
  const std::string numbers = encode_npy(Array{{3}, {3, 1, 2}});
  for (const auto& [demo, file, contents, greyed] :
       std::vector<Example>{{"nbody", "bodies.txt", "1 0 0 0 0 0 0\n", {"bodies"}},
                            {"raytracer", "face.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", {"light", "light-color"}},
                            {"isosurface", "cube_2x2x2_uint8.raw", "abcdefgh", {"resolution", "octaves", "speed"}},
                            {"sort", "keys.npy", numbers, {"count", "keys"}},
                            {"reduce", "values.npy", numbers, {"count", "type"}},
                            {"align", "gene.fa", ">gene\nACGT\n", {"length"}}}) {
    write_file(at(file), contents);
    const std::vector<std::string> without_file = greyed_in({.demo = demo});
    const std::vector files(find_demo(demo).file_count, at(file));
    EXPECT_THAT(greyed_in({.demo = demo, .files = files}), testing::IsSupersetOf(greyed)) << demo;
    EXPECT_THAT(without_file, testing::Each(testing::Not(testing::AnyOfArray(greyed)))) << demo;
  }
}

TEST_F(GreyedParameters, ComeBackWithABuiltInModel) {
  write_file(at("bodies.txt"), "1 0 0 0 0 0 0\n");
  EXPECT_THAT(greyed_in({.demo = "nbody", .settings = {{"model", "disc"}}, .files = {at("bodies.txt")}}),
              testing::Not(testing::Contains("bodies")));
}

TEST_F(GreyedParameters, ChangeNothingInThePicture) {
  const std::vector<Setting> small_cube{{"resolution", "8"}, {"iterations", "20"}};
  const auto with = [](std::vector<Setting> settings, const Setting& more) {
    settings.push_back(more);
    return settings;
  };
  struct Example {
    std::string demo;
    std::vector<Setting> settings;
    std::vector<Setting> changes;
  };
  for (const auto& [demo, settings, changes] : std::vector<Example>{
           {"raytracer", {{"scene", "cornell"}, {"samples", "1"}}, {{"cloth", "9"}}},
           {"raytracer",
            {{"scene", "cornell"}, {"view", "steps"}},
            {{"aperture", "1"}, {"bounces", "1"}, {"exposure", "3"}, {"environment", "2"}, {"light-color", "1,0,0"}}},
           {"lyapunov", small_cube, {{"d", "3.9"}}},
           {"lyapunov", with(small_cube, {"view", "slice"}), {{"surface", "-1.5"}}},
           {"ode",
            {{"count", "8"}, {"pace", "0"}, {"duration", "1"}},
            {{"tolerance", "0.1"}, {"max-steps", "1"}, {"linear", "banded"}}},
           {"fusion", {{"pixels", "16"}, {"voxel", "0.1"}, {"view", "depth"}}, {{"normals", "depth"}}}}) {
    const auto picture_with = [&](const std::vector<Setting>& chosen) {
      Runner runner(find_demo(demo), std::make_unique<DeviceStorage>(Device::cpu()), {.demo = demo, .settings = chosen},
                    Sizes::kToSuitDevice);
      runner.step({48, 32}, 0);
      return runner.canvas().read<Rgba8>(LayerKind::kImage);
    };
    for (const Setting& change : changes) {
      EXPECT_THAT(greyed_in({.demo = demo, .settings = settings}), testing::Contains(change.first));
      EXPECT_TRUE(picture_with(with(settings, change)) == picture_with(settings)) << demo << " " << change.first;
    }
  }
}

}  // namespace
}  // namespace kernelscope
