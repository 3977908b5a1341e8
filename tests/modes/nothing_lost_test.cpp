// No run replaces what it reads or an earlier recording, and what it saves still works when it is moved or cut short.
#include <csignal>

#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class NothingLost : public WithProgram {
 protected:
  void SetUp() override {
    fs::create_directory(at("work"));
    write_picture(at("work/raytracer.png"), random_picture({4, 4}, false, false));
    write_file(at("work/m.mtl"), "newmtl a\nmap_Kd raytracer.png\n");
    write_file(at("work/m.obj"), "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_data(at("work/sky.hdr"), Array{{1, 2, 3}, std::vector(6, 2.0F)});
  }

  const Words render{"raytracer", "--file=work/m.obj", "--environment=work/sky.hdr", "--size=4x4", "--samples=1"};
};

TEST_F(NothingLost, NoOutputReplacesAFileThatTheRunReads) {
  succeed(render + Words{"--save-preset=p.json"});
  fs::create_symlink("work/raytracer.png", at("link.png"));
  fs::create_hard_link(at("work/raytracer.png"), at("twin.png"));
  const auto everything = [&] {
    return contents("work/raytracer.png") + contents("work/sky.hdr") + contents("p.json");
  };
  const std::string before = everything();
  for (const char* output : {"--output=work/raytracer.png", "--screenshot=work/../work/raytracer.png",
                             "--output=link.png", "--output=twin.png", "--output=work/sky.hdr", "--gallery=work"})
    expect_refusal(render + Words{output}, 2, "would be overwritten");
  expect_refusal({"--preset=p.json", "--save-preset=p.json"}, 2, "would be overwritten");
  expect_refusal({"live", "--input=twin.png", "--output=twin.png"}, 2, "would be overwritten");
  expect_refusal({"box", "--output=a.png", "--screenshot=./a.png"}, 2, "another output");
  EXPECT_EQ(everything(), before);
}

TEST_F(NothingLost, ARecordingNeverReplacesOrJoinsAnother) {
  const Words record{"sine", "--size=32x32", "--frames=2"};
  succeed(record + Words{"--record=take"});
  fs::remove(at("take/frame-00000.png"));
  expect_refusal(record + Words{"--record=take"}, 2, "frame-00001.png\": exists already");
  EXPECT_FALSE(fs::exists(at("take/frame-00000.png")));
  if (!has_ffmpeg()) GTEST_SKIP() << "needs ffmpeg";
  write_file(at("take.mp4"), "earlier");
  expect_refusal(record + Words{"--record=take.mp4"}, 2, "exists already");
  EXPECT_EQ(contents("take.mp4"), "earlier");
}

TEST_F(NothingLost, AStoppedVideoKeepsItsFramesSoFar) {
  if (!has_ffmpeg()) GTEST_SKIP() << "needs ffmpeg";
  // The program's first child is ffmpeg. Once that has taken some frames, the whole process group gets the signal.
  const char* script = R"(
      setsid env --default-signal "$0" sine --size=64x64 --frames=1000000 --record=$1.mp4 &
      until child=$(pgrep -P $! ffmpeg) && (($(stat -L -c %s /proc/$child/fd/1) > 0)); do sleep 0.05; done
      kill -$1 -- -$!; wait $!)";
  for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
    const Ended ended = run_to_end({"bash", "-c", script, KERNELSCOPE_PROGRAM, std::to_string(signal)}, folder());
    EXPECT_EQ(ended.status, 128 + signal);
    EXPECT_THAT(ended.err, HasSubstr("holds the recording so far"));
    EXPECT_THAT(probe_video(at(std::to_string(signal) + ".mp4")), testing::ContainsRegex("^64,64,60/1,[1-9]"));
  }
}

TEST_F(NothingLost, APresetTravelsWithItsFiles) {
  fs::create_directory(at("work/presets"));
  succeed(render +
          Words{"--environment=" + at("work/sky.hdr").string(), "--save-preset=work/presets/p.json", "--output=a.npy"});
  const Json preset = Json::parse(contents("work/presets/p.json"));
  EXPECT_EQ(preset.at("files").at(0), "../m.obj");
  EXPECT_EQ(preset.at("parameters").at("environment"), "../sky.hdr");
  succeed({"live", "--input=work/raytracer.png", "--save-preset=work/live.json"});
  EXPECT_EQ(Json::parse(contents("work/live.json")).at("input"), "raytracer.png");
  fs::rename(at("work"), at("moved"));
  succeed({"--preset=moved/presets/p.json", "--size=4x4", "--expect=a.npy"});
}

TEST_F(NothingLost, AFirstFormatPresetFindsItsSkyFromTheWorkingFolder) {
  write_data(at("sky.hdr"), Array{{1, 2, 3}, std::vector(6, 0.5F)});
  succeed(render + Words{"--environment=sky.hdr", "--output=a.npy"});
  const Json preset{{"version", 1},
                    {"demo", "raytracer"},
                    {"files", {at("work/m.obj")}},
                    {"parameters", {{"environment", "sky.hdr"}, {"samples", 1}}}};
  write_file(at("work/old.json"), preset.dump());
  succeed({"--preset=work/old.json", "--size=4x4", "--expect=a.npy"});
}

TEST_F(NothingLost, IdleThreadsSoonSleep) {
  const Ended ended =
      run_to_end({"env", "-u", "OMP_WAIT_POLICY", "OMP_DISPLAY_ENV=verbose", KERNELSCOPE_PROGRAM, "--version"});
  if (ended.err.find("GOMP_SPINCOUNT") == std::string::npos) GTEST_SKIP() << "needs GCC's OpenMP";
  EXPECT_THAT(ended.err, HasSubstr("GOMP_SPINCOUNT = '1000'"));
}

}  // namespace
}  // namespace kernelscope
