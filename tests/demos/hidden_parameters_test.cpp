// The window hides the parameters that a file leaves without effect.
#include "app/io/npy.h"
#include "app/os/file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

std::vector<std::string> hidden_in(const kernelscope::Setup& setup) {
  Runner runner(find_demo(setup.demo), std::make_unique<DeviceStorage>(Device::cpu()), setup, Sizes::kToSuitDevice);
  std::vector<std::string> names;
  for (const Parameter& parameter : runner.parameters().all()) {
    if (runner.parameters().is_hidden(parameter)) names.push_back(parameter.name);
  }
  return names;
}

using HiddenParameters = InEmptyFolder;

TEST_F(HiddenParameters, AreThoseOfTheBuiltInInput) {
  struct Example {
    std::string demo, file, contents;
    std::vector<std::string> hidden;
  };
  const std::string numbers = encode_npy(Array{{3}, {3, 1, 2}});
  for (const auto& [demo, file, contents, hidden] :
       std::vector<Example>{{"nbody", "bodies.txt", "1 0 0 0 0 0 0\n", {"bodies"}},
                            {"raytracer", "face.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", {"light", "light-color"}},
                            {"isosurface", "cube_2x2x2_uint8.raw", "abcdefgh", {"resolution", "octaves", "speed"}},
                            {"sort", "keys.npy", numbers, {"count", "keys"}},
                            {"reduce", "values.npy", numbers, {"count", "type"}},
                            {"align", "gene.fa", ">gene\nACGT\n", {"length"}}}) {
    write_file(at(file), contents);
    EXPECT_THAT(hidden_in({.demo = demo}), testing::IsEmpty()) << demo;
    const std::vector files(find_demo(demo).file_count, at(file));
    EXPECT_EQ(hidden_in({.demo = demo, .files = files}), hidden) << demo;
  }
}

TEST_F(HiddenParameters, ComeBackWithABuiltInModel) {
  write_file(at("bodies.txt"), "1 0 0 0 0 0 0\n");
  EXPECT_THAT(hidden_in({.demo = "nbody", .settings = {{"model", "disc"}}, .files = {at("bodies.txt")}}),
              testing::IsEmpty());
}

}  // namespace
}  // namespace kernelscope
