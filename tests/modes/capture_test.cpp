// --output, --expect, --screenshot, --gallery and presets.
#include <cmath>

#include "app/io/data_file.h"
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

using Capture = WithProgram;

TEST_F(Capture, TheLastFrameHasItsTimeAndItsLayout) {
  succeed({"sine", "--grid=8", "--frequency=3", "--time=2", "--frames=31", "--output=wave.npy"});
  const auto wave = std::get<Array>(read_data(at("wave.npy")));
  ASSERT_THAT(wave.shape, testing::ElementsAre(8, 8, 4));
  constexpr std::size_t kRow1Column6 = std::size_t{(1 * 8) + 6} * 4;
  EXPECT_EQ(wave.values[kRow1Column6], 0.5F);
  EXPECT_NEAR(wave.values[kRow1Column6 + 1], std::sin((3 * 0.5) + 2.5) * std::cos((3 * -0.75) + 2.5) / 2, 1e-6);
  EXPECT_EQ(wave.values[kRow1Column6 + 2], -0.75F);
}

TEST_F(Capture, FiltersGiveValuesWorkedOutFromTheirDefinitions) {
  write_file(at("step.pgm"), "P2 4 1 255 10 10 40 40\n");
  const auto levels = [&](const Words& arguments) {
    succeed(arguments + Words{"--file=step.pgm", "--output=out.pgm"});
    std::vector<int> greys;
    for (const Rgba8 pixel : read_picture(at("out.pgm")).pixels) greys.push_back(pixel.r);
    return greys;
  };
  EXPECT_THAT(levels({"box", "--radius=1"}), testing::ElementsAre(10, 20, 30, 40));
  EXPECT_THAT(levels({"sobel"}), testing::ElementsAre(0, 120, 120, 0));
  EXPECT_THAT(levels({"sobel", "--scale=3"}), testing::ElementsAre(0, 255, 255, 0));
  EXPECT_THAT(levels({"sobel", "--cutoff=121"}), testing::Each(0));
}

TEST_F(Capture, ExpectPassesAndFailsByItsLimits) {
  succeed({"sine", "--output=wave.npy"});
  const auto status = [&](const Words& flags) { return run(Words{"sine", "--expect=wave.npy"} + flags).status; };
  EXPECT_EQ(status({}), 0);
  EXPECT_EQ(status({"--time=0.01"}), 1);
  EXPECT_EQ(status({"--time=0.01", "--epsilon=0.006"}), 0);   // a height moves by at most half the time
  EXPECT_EQ(status({"--time=0.01", "--threshold=0.25"}), 0);  // and is one value in four
  EXPECT_EQ(status({"--time=0.01", "--threshold=0.2"}), 1);
  EXPECT_EQ(status({"--time=0.01", "--l2=0.01"}), 0);
  EXPECT_EQ(status({"--time=0.01", "--l2=0.0001"}), 1);
  EXPECT_EQ(status({"--grid=255", "--epsilon=1e9"}), 1);

  succeed({"box", "--output=blur.png"});
  EXPECT_THAT(run({"box", "--radius=13", "--expect=blur.png"}).out, testing::ContainsRegex("FAIL.*PSNR [0-9]"));
}

TEST_F(Capture, ARunRepeatsAndTheSeedChangesIt) {
  const std::vector<std::pair<Words, std::string>> runs{
      {{"nbody", "--bodies=300", "--kernel=simple", "--frames=3"}, "out.csv"},
      {{"raytracer", "--size=48x27", "--frames=2"}, "out.npy"},
      {{"denoise", "--method=knn"}, "out.png"}};
  for (const auto& [arguments, file] : runs) {
    succeed(arguments + Words{"--output=" + file});
    EXPECT_EQ(run(arguments + Words{"--expect=" + file}).status, 0) << arguments[0];
    EXPECT_EQ(run(arguments + Words{"--expect=" + file, "--seed=2"}).status, 1) << arguments[0];
  }
}

TEST_F(Capture, AScreenshotOfAnOddSizeIsUprightAndOpaque) {
  const Picture picture = random_picture({101, 37}, false, false);
  write_picture(at("in.png"), picture);
  succeed({"box", "--radius=0", "--split=0", "--file=in.png", "--size=101x37", "--screenshot=shot.png"});
  EXPECT_EQ(read_picture(at("shot.png")).pixels, picture.pixels);
}

TEST_F(Capture, TheGalleryHasEveryDemoAndTheWindow) {
  succeed({"--gallery=made/here", "--frames=2", "--size=640x360"});
  Words names{"window"};
  for (const DemoInfo& demo : all_demos()) names.push_back(demo.name);
  for (const std::string& name : names) {
    const Picture picture = read_picture(at("made/here") / (name + ".png"));
    EXPECT_EQ(picture.size, (Size{640, 360}));
    EXPECT_GT(std::ranges::count_if(picture.pixels, [](Rgba8 pixel) { return grey_of(pixel) > 80; }), 500) << name;
  }
}

TEST_F(Capture, RecordedFramesAreThoseOfTheFixedTimeStep) {
  succeed({"sine", "--size=65x37", "--frames=3", "--record=frames"});
  succeed({"sine", "--size=65x37", "--frames=2", "--screenshot=second.png"});
  EXPECT_EQ(read_picture(at("frames/frame-00001.png")).pixels, read_picture(at("second.png")).pixels);
  EXPECT_NE(contents("frames/frame-00002.png"), contents("frames/frame-00001.png"));
  EXPECT_FALSE(std::filesystem::exists(at("frames/frame-00003.png")));
  expect_refusal({"sine", "--frames=2", "--record=clip.gif"}, 2, ".mp4");
  expect_refusal({"sine", "--frames=2", "--record=no/clip.mp4"}, 2, "no/clip.mp4");
}

TEST_F(Capture, AVideoHasItsSizeItsFramesAndItsColors) {
  if (!has_ffmpeg()) GTEST_SKIP() << "needs ffmpeg";
  const std::string name = "-y pipe:1 %d.MP4";
  for (const auto& [size, probed] : {std::pair{"161x91", "161,91,60/1,7"}, std::pair{"160x90", "160,90,60/1,7"}}) {
    std::filesystem::remove(at(name));
    succeed({"box", std::string("--size=") + size, "--frames=7", "--record=" + name, "--screenshot=last.png"});
    EXPECT_THAT(probe_video(at(name)), testing::StartsWith(probed));
    run_to_end({"ffmpeg", "-y", "-i", "file:" + at(name).string(), "-frames:v", "1", at("played.png").string()});
    EXPECT_GT(measure_difference(read_picture(at("played.png")), read_picture(at("last.png")), 0).psnr, 30);
  }
}

TEST_F(Capture, AMissingOrDyingFfmpegLeavesNoBrokenFile) {
  const auto record = [&] {
    return run_to_end({"PATH=" + folder().string(), KERNELSCOPE_PROGRAM, "sine", "--frames=3", "--record=clip.mp4"},
                      folder());
  };
  EXPECT_THAT(record(), testing::FieldsAre(3, "", HasSubstr("cannot start ffmpeg")));
  for (const char* script :
       {"printf half; echo no codec >&2; exit 1", "printf half; /bin/cat >/dev/null; kill -9 $$"}) {
    write_file(at("ffmpeg"), std::string("#!/bin/sh\n") + script + "\n");
    std::filesystem::permissions(at("ffmpeg"), std::filesystem::perms::owner_all);
    EXPECT_THAT(record(), testing::FieldsAre(1, "", HasSubstr("ffmpeg ended early")));
  }
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(Capture, DefaultsThenThePresetThenFlags) {
  succeed({"sine", "--grid=9", "--frequency=1.1", "--eye=1,2,3", "--seed=7", "--save-preset=first.json"});
  succeed({"--preset=first.json", "--grid=11", "--save-preset=second.json"});
  const Json preset = Json::parse(contents("second.json"));
  EXPECT_EQ(preset.at("version"), 2);
  EXPECT_EQ(preset.at("demo"), "sine");
  EXPECT_EQ(preset.at("seed"), 7);
  EXPECT_EQ(preset.at("parameters"), Json::parse(R"({"grid": 11, "frequency": 1.1, "style": "surface"})"));
  EXPECT_EQ(preset.at("camera").at("eye"), Json::parse("[1, 2, 3]"));
}

TEST_F(Capture, EveryDemosPresetReadsBackWhole) {
  for (const DemoInfo& demo : all_demos()) {
    succeed({demo.name, "--save-preset=first.json"});
    succeed({"--preset=first.json", "--save-preset=second.json"});
    EXPECT_EQ(contents("first.json"), contents("second.json"));
  }
}

TEST_F(Capture, ThePresetsThatShipOpen) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("assets/presets"))) {
    succeed({"--preset=" + entry.path().string(), "--save-preset=copy.json"});
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(Capture, ATypedPresetOpensAndABadOneNamesItsFault) {
  write_file(at("typed.json"),
             "\xEF\xBB\xBF// mine\r\n{\"version\": 1, \"demo\": \"Sine\",\r\n\"parameters\": {\"grid\": \"7\"}}");
  EXPECT_EQ(json({"--preset=typed.json"}).at("readouts").at("vertices"), 49);
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"version": 99, "demo": "sine"})", "version is 99"},
      {R"({"demo": "sine"})", "'version'"},
      {R"({"version": "1", "demo": null})", "a demo's name"},
      {R"({"version": 1, "demo": ""})", "a demo's name"},
      {R"({"version": 1, "demo": "sine", "paramters": {}})", "did you mean 'parameters'"},
      {R"({"version": 1, "demo": "sine", "parameters": {"grid": 1}})", "from 2 to 4096"},
      {R"({"version": 1, "demo": "si)", "line 1"},
      {std::string(100'000, '['), "nested"},
      {std::string(2 * kMebibyte, ' '), "limit"}};
  for (const auto& [text, fault] : cases) {
    write_file(at("bad.json"), text);
    expect_refusal({"--preset=bad.json", "--json"}, 2, fault);
  }
  expect_refusal({"box", "--preset=typed.json", "--json"}, 2, "not box");
}

}  // namespace
}  // namespace kernelscope
