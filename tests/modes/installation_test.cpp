// The installed program and package, and what other projects build against them.
#include "app/io/image/picture_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Installation : public WithProgram {
 protected:
  void must(const Words& command) const {
    const Ended ended = run_to_end(command, folder());
    ASSERT_EQ(ended.status, 0) << testing::PrintToString(command) << "\n" << ended.out << ended.err;
  }

  /// Into another place than it was installed to, which no path inside it can know.
  void install() const {
    must({"cmake", "--install", KERNELSCOPE_BUILD, "--prefix", at("first").string()});
    std::filesystem::rename(at("first"), at("moved here"));
  }

  /// The installed copy of that example.
  void build(const std::string& example, const std::string& into, const Words& options = {}) const {
    must(Words{"cmake", "-G", "Ninja", "-S", "moved here/share/kernelscope/examples/" + example, "-B", into,
               "-DCMAKE_PREFIX_PATH=" + at("moved here").string()} +
         options);
    must({"cmake", "--build", into});
  }

  [[nodiscard]] Ended installed(const Words& arguments) const {
    return run_to_end(Words{at("moved here/bin/kernelscope").string()} + arguments, folder());
  }

  void expect_every_mode(const std::string& plugin) const {
    EXPECT_THAT(installed({plugin, "--list"}).out, HasSubstr("\nplasma "));
    for (const Words& mode : std::vector<Words>{{"--autotest"},
                                                {"--screenshot=shot.png", "--panels"},
                                                {"--record=frames", "--frames=2", "--size=9x9"},
                                                {"--waves=3", "--output=out.png", "--save-preset=kept.json"},
                                                {"--preset=kept.json", "--expect=out.png"}}) {
      const Ended ended = installed(Words{"plasma", plugin} + mode);
      EXPECT_EQ(ended.status, 0) << mode[0] << ended.err;
    }
    EXPECT_EQ(installed({"plasma", plugin, "--expect=out.png"}).status, 1);
    EXPECT_THAT(installed({"plasma", plugin, "--waves=0"}), testing::FieldsAre(2, "", HasSubstr("from 1 to 50")));
    EXPECT_THAT(installed({"plasma", plugin, "--benchmark"}).out, AllOf(HasSubstr("pixels/s"), HasSubstr("verified")));
    EXPECT_THAT(installed({plugin, plugin, "--list"}),
                testing::FieldsAre(2, "", HasSubstr("already a demo called 'plasma'")));
  }
};

TEST_F(Installation, APluginGetsEveryMode) {
  install();
  build("plugin", "plugin");
  expect_every_mode("--plugin=plugin/plasma.so");
}

TEST_F(Installation, APluginBuiltWithoutNvccTakesTheCpuRoute) {
  install();
  build("plugin", "plugin", {"-DKERNELSCOPE_CUDA=OFF"});
  expect_every_mode("--plugin=plugin/plasma.so");
  EXPECT_EQ(Json::parse(installed({"plasma", "--plugin=plugin/plasma.so", "--json"}).out).at("route"), "cpu");
  EXPECT_EQ(installed({"plasma", "--plugin=plugin/plasma.so", "--json", "--device=cuda"}).status, 3);
}

TEST_F(Installation, AnotherProjectCallsTheKernelsWithNoGl) {
  install();
  build("library", "library");
  EXPECT_THAT(run_to_end({at("library/use_kernels").string()}).out,
              testing::StartsWith("red 30\nred 40\nred 50\nx -1.000"));
  EXPECT_THAT(run_to_end({"ldd", at("library/use_kernels").string()}).out, testing::Not(HasSubstr("GL")));
}

TEST_F(Installation, TheArchiveRunsAnywhereAndNamesNoCheckout) {
  must({"cpack", "--config", KERNELSCOPE_BUILD "/CPackConfig.cmake", "-B", "packed", "-D",
        "CPACK_PACKAGE_FILE_NAME=archive"});
  must({"tar", "-xf", "packed/archive.tar.gz"});
  std::filesystem::rename(at("archive"), at("moved here"));
  if (!kBuiltWithCuda) GTEST_SKIP() << "the rest needs a build with CUDA";
  EXPECT_EQ(installed({"live", "--screenshot=shot.png", "--panels", "--frames=1"}).status, 0);
  EXPECT_EQ(installed({"sine", "--autotest", "--device=emulator"}).status, 0);
  write_file(at("empty.cu"), "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }");
  EXPECT_EQ(installed({"check", "empty.cu"}).status, 0);
  EXPECT_EQ(read_picture(at("shot.png")).size, (Size{1280, 720}));
  EXPECT_EQ(
      run_to_end({"grep", "-rlF", "--include=*.cmake", "--include=*.h", KERNELSCOPE_SOURCE "/", "moved here"}, folder())
          .out,
      "");
}

TEST_F(Installation, WhatIsNoPluginForThisVersionIsRefused) {
  const auto compile = [&](const std::string& name, const std::string& source) {
    write_file(at("unit.cpp"), source);
    must({"c++", "-shared", "-fPIC", "unit.cpp", "-o", name});
  };
  compile("later.so",
          R"(extern "C" const int kernelscope_interface_version = 99; void gone(); void call() { gone(); })");
  compile("other.so", "int unrelated;");
  write_file(at("text.so"), std::string(200, 'x'));
  expect_refusal({"--plugin=later.so", "--list"}, 2, "interface version 99");
  expect_refusal({"--plugin=other.so", "--list"}, 2, "KERNELSCOPE_PLUGIN");
  expect_refusal({"--plugin=text.so", "--list"}, 2, "is no plugin");
  expect_refusal({"--plugin=missing.so", "--list"}, 2, "no such file");
}

}  // namespace
}  // namespace kernelscope
