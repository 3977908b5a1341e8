// The filters from the command line: their data files, and batches.
#include "app/io/data_file.h"
#include "app/io/image/picture_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using std::string_literals::operator""s;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class FilterFiles : public WithProgram {
 protected:
  void SetUp() override { fs::create_directory(at("in")); }

  [[nodiscard]] Words names_in(const std::string& name) const {
    Words names;
    for (const auto& entry : fs::directory_iterator(at(name))) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }
};

TEST_F(FilterFiles, AHistogramHasAColumnForEachChannelOfTheFile) {
  write_file(at("grey.pgm"), "P2 4 1 255 0 3 4 255\n");
  succeed({"histogram", "--file=grey.pgm", "--bins=64", "--output=grey.csv"});
  EXPECT_THAT(contents("grey.csv"),
              testing::AllOf(StartsWith("bin,count\n0,2\n1,1\n2,0\n"), testing::EndsWith("\n63,1\n")));
  write_picture(at("clear.png"), {{2, 1}, {{0, 1, 2, 3}, {0, 0, 2, 0}}, false, true});
  succeed({"histogram", "--file=clear.png", "--output=clear.csv"});
  EXPECT_THAT(contents("clear.csv"),
              StartsWith("bin,red,green,blue,alpha\n0,2,1,0,1\n1,0,1,0,0\n2,0,0,2,0\n3,0,0,0,1\n"));
  succeed({"histogram", "--file=grey.pgm", "--output=even.pgm"});
  EXPECT_EQ(contents("even.pgm"), std::string("P5\n4 1\n255\n\x00\x55\xAA\xFF", 15));
}

TEST_F(FilterFiles, AHistogramCountsTheBytesOfAnyFile) {
  write_file(at("notes.txt"), std::string(1'000'000, '\1') + "\2\2");
  succeed({"histogram", "--bytes", "--file=notes.txt", "--output=counts.csv"});
  EXPECT_THAT(contents("counts.csv"), StartsWith("bin,count\n0,0\n1,1000000\n2,2\n3,0\n"));
  EXPECT_EQ(json({"histogram", "--file=notes.txt", "--bytes"}).at("readouts").at("bytes"), 1'000'002);
  expect_refusal({"histogram", "--file=notes.txt", "--json"}, 2, "is not a PNG");
}

TEST_F(FilterFiles, ASummedAreaTableIsWrittenAndComparedExactly) {
  write_file(at("white.pgm"), "P5 301 301 255\n" + std::string(std::size_t{301} * 301, '\xFF'));
  succeed({"summed-area", "--file=white.pgm", "--output=narrow.npy"});
  EXPECT_THAT(contents("narrow.npy"), HasSubstr("'<u4', 'fortran_order': False, 'shape': (301, 301)"));
  auto table = std::get<WholeArray>(read_data(at("narrow.npy")));
  auto& sums = std::get<std::vector<std::uint64_t>>(table.values);
  EXPECT_EQ(sums[302], 4 * 255);
  EXPECT_EQ(sums.back(), 23'103'255);  // which no float holds
  succeed({"summed-area", "--file=white.pgm", "--wide", "--expect=narrow.npy", "--output=wide.npy"});
  EXPECT_THAT(contents("wide.npy"), HasSubstr("'<u8'"));
  ++sums.back();
  write_data(at("off.npy"), table);
  EXPECT_EQ(run({"summed-area", "--file=white.pgm", "--expect=off.npy"}).status, 1);
}

TEST_F(FilterFiles, ABatchGoesOnPastABadFileAndMatchesSingleRuns) {
  write_picture(at("in/a.png"), random_picture({9, 5}, true, true));
  write_file(at("in/b.png"), "junk");
  write_picture(at("in/c.BMP"), random_picture({40, 31}, false, false));
  fs::copy(at("in/a.png"), at("in/d.scan"));
  write_file(at("in/.hidden"), "junk");
  const Ended ended = run({"gaussian", "--sigma=2", "--file=in", "--output=out"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, testing::AllOf(HasSubstr("in/b.png"), HasSubstr("1 of 4 files failed")));
  ASSERT_THAT(names_in("out"), ElementsAre("a.png", "c.BMP", "d.png"));
  for (const std::string name : {"a.png", "c.BMP"}) {
    succeed({"gaussian", "--sigma=2", "--file=in/" + name, "--output=" + name});
    EXPECT_EQ(contents("out/" + name), contents(name));
  }
  EXPECT_TRUE(read_picture(at("out/a.png")).is_grey);
  EXPECT_TRUE(read_picture(at("out/a.png")).has_alpha);
}

TEST_F(FilterFiles, ABatchGivesTheSameOnAnyNumberOfThreadsAndInLittleMemory) {
  for (int i = 0; i < 12; ++i)
    write_picture(at("in/" + std::to_string(i) + (i % 2 == 0 ? ".tiff" : ".webp")),
                  random_deep_picture({40 + i, 31}, false, i % 3 == 0));
  for (const auto& [setting, output] :
       {std::pair("OMP_NUM_THREADS=1", "one"), {"OMP_NUM_THREADS=7", "many"}, {"KERNELSCOPE_MEMORY_MIB=1", "tight"}})
    EXPECT_EQ(
        run_to_end({setting, KERNELSCOPE_PROGRAM, "bilateral", "--file=in", "--output="s + output}, folder()).status,
        0);
  ASSERT_EQ(names_in("one"), names_in("in"));
  for (const std::string& name : names_in("in")) {
    EXPECT_EQ(contents("many/" + name), contents("one/" + name));
    EXPECT_EQ(contents("tight/" + name), contents("one/" + name));
  }
  EXPECT_TRUE(read_picture(at("one/0.tiff")).is_deep);
}

TEST_F(FilterFiles, SixteenBitsAreCountedSummedAndComparedAsSuch) {
  write_file(at("deep.pgm"), "P2 3 1 65535 255 256 65535\n");
  succeed({"histogram", "--file=deep.pgm", "--output=counts.csv"});
  EXPECT_THAT(contents("counts.csv"), StartsWith("bin,count\n0,1\n1,1\n2,0\n"));
  EXPECT_EQ(json({"summed-area", "--file=deep.pgm"}).at("readouts").at("total"), 66046);
  write_file(at("near.pgm"), "P2 3 1 65535 255 257 65535\n");
  succeed({"box", "--radius=0", "--file=deep.pgm", "--output=same.pgm", "--expect=deep.pgm"});
  EXPECT_EQ(run({"box", "--radius=0", "--file=same.pgm", "--expect=near.pgm"}).status, 1);
}

TEST_F(FilterFiles, MetadataIsDroppedAndThatIsSaidOnce) {
  const std::string photo = encode_picture(random_picture({9, 5}, false, false), ".jpg")
                                .insert(2,
                                        "\xFF\xE1\0\x0c"
                                        "my address"s);
  for (const char* name : {"in/a.jpg", "in/b.jpg"}) write_file(at(name), photo);
  const Ended ended = run({"box", "--file=in", "--output=out"});
  EXPECT_THAT(ended.err, HasSubstr("can hold a location"));
  EXPECT_EQ(std::ranges::count(ended.err, '\n'), 1);
  EXPECT_THAT(contents("out/a.jpg"), testing::Not(HasSubstr("my address")));
}

TEST_F(FilterFiles, AutoStartsAGpuOnlyForWorkThatRepaysIt) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "needs a build with nvcc";
  write_picture(at("in/a.png"), random_picture({400, 300}, false, false));
  const auto device_for = [&](const Words& flags) {
    const Words command{"OMP_NUM_THREADS=2", KERNELSCOPE_WITH_FAULTS, "bilateral",
                        "--file=in",         "--output=out",          "--json"};
    return Json::parse(run_to_end(command + flags, folder()).out).at("device");
  };
  EXPECT_EQ(device_for({}), "CPU (2 threads)");
  EXPECT_EQ(device_for({"--device=cuda"}), "Pretended GPU");
  EXPECT_EQ(device_for({"--radius=32", "--passes=16"}), "Pretended GPU");
}

TEST_F(FilterFiles, ABatchKeepsNamesApart) {
  for (const char* name : {"in/a.png", "in/a.bmp", "in/b.ppm", "a.png"})
    write_picture(at(name), random_picture({9, 5}, false, false));
  EXPECT_EQ(json({"histogram", "--file=in", "--output=out"}).at("files").at(2).at("output"), "out/b.csv");
  EXPECT_THAT(names_in("out"), ElementsAre("a.bmp.csv", "a.png.csv", "b.csv"));
  expect_refusal({"box", "--file=a.png", "--file=in/a.png", "--output=both"}, 2, "would both be written");
  expect_refusal({"box", "--file=in", "--output=one.png"}, 2, "--output=FOLDER");
  expect_refusal({"box", "--file=in", "--output=out", "--screenshot=s.png"}, 2, "take one --file");
}

TEST_F(FilterFiles, ABatchNeverOverwritesAnInput) {
  write_picture(at("in/a.png"), random_picture({9, 5}, false, false));
  const std::string before = contents("in/a.png");
  fs::create_directory_symlink("in", at("alias"));
  fs::create_directory(at("links"));
  fs::create_symlink("../in/a.png", at("links/a.png"));
  for (const std::string output : {"in", "in/", "./in/../in", "alias", "links", "new/../in"}) {
    expect_refusal({"box", "--file=in", "--output=" + output}, 2, "would be overwritten");
  }
  expect_refusal({"box", "--file=in/a.png", "--output=in"}, 2, "would be overwritten");
  EXPECT_EQ(contents("in/a.png"), before);
}

}  // namespace
}  // namespace kernelscope
