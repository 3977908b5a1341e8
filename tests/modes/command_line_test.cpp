// Names, JSON keys and exit statuses that scripts rely on.
#include "app/cli/options.h"
#include "app/io/image/picture_file.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using CommandLine = WithProgram;

void expect_keys(const Json& object, const Words& keys) {
  for (const std::string& key : keys) EXPECT_TRUE(object.contains(key)) << key << " is not in " << object;
}

TEST_F(CommandLine, HelpAndListNameEveryDemoAndOption) {
  const std::string help = succeed({"--help"});
  const std::string list = "\n" + succeed({"--list"});
  for (const OptionInfo& option : all_options()) {
    // Space must part the longest of them from its meaning too.
    EXPECT_THAT(help, testing::AnyOf(HasSubstr(option.usage + " "), HasSubstr(option.usage + "\n")));
    EXPECT_THAT(help, HasSubstr(" " + option.help + "\n"));
  }
  for (const DemoInfo& demo : all_demos()) EXPECT_THAT(list, HasSubstr("\n" + demo.name + " "));
  EXPECT_THAT(succeed({"box", "--help"}), AllOf(HasSubstr("--radius"), HasSubstr("0 to 512; default 14")));
  EXPECT_THAT(succeed({"--version"}), testing::MatchesRegex("kernelscope [0-9.]+\n"));
}

TEST_F(CommandLine, TheParameterReferenceIsCurrent) {
  EXPECT_EQ(read_file(source_path("docs/parameters.md"), kMebibyte), succeed({"--list", "--markdown"}))
      << "run: build/kernelscope --list --markdown >docs/parameters.md";
}

TEST_F(CommandLine, JsonHasItsKeys) {
  const Json box = json({"box", "--list"}).at("demos").at(0);
  EXPECT_EQ(box.at("name"), "box");
  expect_keys(box.at("parameters").at(0), {"name", "type", "default", "min", "max", "choices"});
  EXPECT_EQ(box.at("parameters").at(0).at("max"), 512);

  const Json autotest = json({"sine", "--autotest"});
  expect_keys(autotest, {"device", "route", "passed", "failed", "skipped"});
  expect_keys(autotest.at("checks").at(0), {"demo", "name", "passed", "error", "tolerance"});
  EXPECT_EQ(autotest.at("passed"), autotest.at("checks").size());

  const Json run = json({"sine", "--grid", "5"});
  expect_keys(run, {"demo", "device", "route"});
  EXPECT_EQ(run.at("readouts").at("vertices"), 25);
  EXPECT_EQ(json({"--info", "--device=cpu"}).at("route"), "cpu");
}

TEST_F(CommandLine, TheBenchmarkTimesACaseOrTheGivenWork) {
  const Json results = json({"--benchmark", "--case=box/r14*"}).at("results");
  ASSERT_EQ(results.size(), 1);
  expect_keys(results[0], {"case", "median_ms", "rate", "unit"});
  expect_keys(results[0].at("baselines_ms"), {"copy", "simple"});
  EXPECT_EQ(results[0].at("verified"), true);
  EXPECT_GE(results[0].at("runs"), 7);

  const Json custom = json({"sine", "--benchmark", "--grid=100"}).at("results").at(0);
  EXPECT_NEAR(custom.at("rate").get<double>() * custom.at("median_ms").get<double>() / 1000, 100 * 100, 1e-6);
}

TEST_F(CommandLine, BadUsageGetsOneLineAndStatus2) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"nbdy"}, "did you mean nbody?"},
      {{"box", "--raduis=3"}, "did you mean --radius?"},
      {{"--screnshot=a.png"}, "did you mean --screenshot?"},
      {{"--radius=3"}, "kernelscope box --radius"},
      {{"box", "--radius=513"}, "from 0 to 512"},
      {{"box", "--radius=1.5"}, "whole number"},
      {{"box", "--radius"}, "from 0 to 512"},
      {{"sine", "--frequency=nan"}, "from 0 to 32"},
      {{"sine", "--time=inf"}, "--time"},
      {{"denoise", "--method=median"}, "knn, nlm or nlm-fast"},
      {{"raytracer", "--eye=1,2"}, "three numbers"},
      {{"raytracer", "--eye=1,2,3", "--target=1,2,3"}, "target"},
      {{"sine", "--size=0x10"}, "--size"},
      {{"sine", "--frames=0"}, "--frames"},
      {{"sine", "--output"}, "needs a value"},
      {{"sine", "--output=a.png"}, ".npy"},
      {{"sine", "--file=a.png"}, "takes no file"},
      {{"sine", "--epsilon=1"}, "needs --expect"},
      {{"--autotest", "--benchmark"}, "together"},
      {{"--benchmark", "--case=nothing"}, "no case matches"},
      {{"--device=tpu"}, "--device"},
  };
  for (const auto& [arguments, text] : cases) expect_refusal(arguments, 2, text);
  EXPECT_EQ(entry_count(), 0);
}

TEST_F(CommandLine, BadFilesDamageNoEarlierOutput) {
  write_file(at("earlier.png"), "earlier");
  write_file(at("empty.png"), "");
  write_file(at("junk.png"), "junk");
  write_file(at("cut.png"), encode_picture(random_picture({50, 50}, false, false), ".png").substr(0, 3000));
  for (const std::string name : {"missing.png", "empty.png", "junk.png", "cut.png", "."}) {
    expect_refusal({"sobel", "--file=" + name, "--output=earlier.png"}, 2, name + "\": ");
    expect_refusal({"sobel", "--file=" + name}, 2, name + "\": ");
  }
  EXPECT_EQ(contents("earlier.png"), "earlier");
  const std::string whole = encode_picture(random_picture({50, 50}, false, false), ".png");
  write_file(at("whole.png"), whole);
  expect_refusal({"sobel", "--file=whole.png", "--output=./whole.png"}, 2, "overwritten");
  EXPECT_EQ(contents("whole.png"), whole);
}

TEST_F(CommandLine, AnUnwritableOutputIsReportedBeforeTheWork) {
  for (const std::string flag : {"--output=no/such.csv", "--screenshot=no/such.png", "--save-preset=no/such.json"}) {
    expect_refusal({"nbody", "--frames=100000000", flag}, 2, "no/such");
  }
  write_file(at("file"), "in the way");
  expect_refusal({"--gallery=file/in"}, 2, "file/in");
}

TEST_F(CommandLine, WhatTheMachineLacksGetsStatus3) {
  expect_refusal({"sine"}, 3, "no display");
  expect_refusal({"sine", "--json", "--device=99"}, 3, "no CUDA device");
  expect_refusal({"sine", "--json", "--device=cpu", "--interop=on"}, 3, "no interop");
  const Ended hidden = run_to_end({"CUDA_VISIBLE_DEVICES=", KERNELSCOPE_PROGRAM, "--autotest", "--device=cuda"});
  EXPECT_EQ(hidden.status, 3);
}

TEST_F(CommandLine, WithoutGlTheKernelsStillRunAndTheSkipsShow) {
  const Words without_gl{"__EGL_VENDOR_LIBRARY_FILENAMES=" + at("none.json").string(), KERNELSCOPE_PROGRAM, "sobel"};
  const Ended autotest = run_to_end(without_gl + Words{"--autotest", "--json"});
  EXPECT_EQ(autotest.status, 0);
  EXPECT_GT(Json::parse(autotest.out).at("skipped"), 0);
  EXPECT_THAT(autotest.err, HasSubstr("skipped"));
  EXPECT_EQ(run_to_end(without_gl + Words{"--output=edges.png"}, folder()).status, 0);
  EXPECT_EQ(run_to_end(without_gl + Words{"--screenshot=view.png"}, folder()).status, 3);
}

}  // namespace
}  // namespace kernelscope
