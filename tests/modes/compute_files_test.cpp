// The compute demos from the command line.

#include "app/io/data_file.h"
#include "app/io/npy.h"
#include "app/io/table/csv.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ComputeFiles : public WithProgram {
 protected:
  template <typename T>
  void save(char kind, const std::vector<T>& values) {
    const std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    write_data(at("in.npy"), TypedArray{{values.size()}, kind, sizeof(T), bytes});
  }

  template <typename T>
  std::vector<T> sorted(const Words& flags) {
    succeed(Words{"sort", "--file=in.npy", "--output=out.npy"} + flags);
    const TypedArray array = read_typed_array(at("out.npy"));
    EXPECT_EQ(array.width, sizeof(T));
    std::vector<T> values(array.count());
    std::ranges::copy(array.bytes, reinterpret_cast<char*>(values.data()));
    return values;
  }

  [[nodiscard]] Json readouts(const Words& arguments) const { return json(arguments).at("readouts"); }
  [[nodiscard]] Json reduced(const std::string& op) const {
    return readouts({"reduce", "--file=in.npy", "--op=" + op}).at("result");
  }
};

TEST_F(ComputeFiles, SortKeepsTheTypeAndPutsNanLast) {
  constexpr std::int64_t kLarge = (std::int64_t{1} << 60) + 1;
  save<std::int64_t>('i', {kLarge, -5, kLarge - 1, -kLarge, -5});
  EXPECT_THAT(sorted<std::int64_t>({}), ElementsAre(-kLarge, -5, -5, kLarge - 1, kLarge));
  succeed({"sort", "--file=in.npy", "--expect=out.npy"});
  EXPECT_THAT(sorted<std::uint32_t>({"--direction=down", "--write=values"}), ElementsAre(0, 2, 1, 4, 3));
  save<float>('f', {NAN, 0.0F, -INFINITY, -0.0F, -1.5F, -NAN, 2});
  EXPECT_THAT(sorted<std::uint32_t>({"--write=values"}), ElementsAre(2, 4, 1, 3, 6, 0, 5));
  EXPECT_THAT(sorted<std::uint32_t>({"--write=values", "--direction=down"}), ElementsAre(6, 1, 3, 4, 2, 0, 5));
  save<std::int8_t>('i', {3, -128, 127});
  EXPECT_THAT(sorted<std::int8_t>({"--direction=down"}), ElementsAre(127, 3, -128));
  save<double>('f', {});
  EXPECT_THAT(sorted<double>({}), ElementsAre());
}

TEST_F(ComputeFiles, ExpectSeesTheLastBit) {
  save<std::int64_t>('i', {-(std::int64_t{1} << 60)});
  sorted<std::int64_t>({});
  save<std::int64_t>('i', {1 - (std::int64_t{1} << 60)});
  EXPECT_EQ(run({"sort", "--file=in.npy", "--expect=out.npy"}).status, 1);
}

TEST_F(ComputeFiles, ReduceHasAResultForEveryArray) {
  save<std::int32_t>('i', {2'000'000'000, 2'000'000'000, -7});
  EXPECT_EQ(reduced("sum"), 3'999'999'993);
  EXPECT_EQ(reduced("min"), -7);
  save<std::int64_t>('i', {(std::int64_t{1} << 60) + 1, 2});
  EXPECT_EQ(reduced("sum").get<std::int64_t>(), (std::int64_t{1} << 60) + 3);
  save<float>('f', {-3, NAN, -1});
  EXPECT_EQ(reduced("max"), "nan");
  save<double>('f', {-3, -INFINITY, -0.1});
  EXPECT_EQ(reduced("max"), -0.1);
  EXPECT_EQ(reduced("sum"), "-inf");
  save<float>('f', {});
  EXPECT_EQ(reduced("max"), "none");
  EXPECT_EQ(reduced("sum"), 0);
  save<std::uint64_t>('u', {~std::uint64_t{0}});
  EXPECT_EQ(reduced("max"), "18446744073709551615");
  save<std::int64_t>('i', {INT64_MAX, INT64_MIN, INT64_MAX - 1, INT64_MAX});
  EXPECT_EQ(reduced("max").get<std::int64_t>(), INT64_MAX);
  EXPECT_EQ(reduced("min").get<std::int64_t>(), INT64_MIN);
  EXPECT_EQ(reduced("sum"), "18446744073709551612");
  save<std::int64_t>('i', {INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX, 9});
  EXPECT_EQ(reduced("sum"), 7);
  write_data(at("in.npy"), TypedArray{{1}, 'c', 8, std::string(8, 0)});
  expect_refusal({"sort", "--file=in.npy", "--json"}, 2, "complex64");
}

TEST_F(ComputeFiles, NonceFindsTheFirstBlockAndReachesBothEnds) {
  const Json found = readouts({"nonce"});
  EXPECT_EQ(found.at("nonce"), 2083236893);
  EXPECT_EQ(found.at("hash"), "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f");
  EXPECT_EQ(found.at("meets_target"), true);
  EXPECT_EQ(readouts({"nonce", "--start=0", "--count=1"}).at("nonce"), 0);
  const Json last = readouts({"nonce", "--start=4294967295"});
  EXPECT_EQ(last.at("nonce"), 4294967295);
  EXPECT_EQ(last.at("meets_target"), false);
  expect_refusal({"nonce", "--start=4294967295", "--count=2", "--json"}, 2, "at most 1");
  expect_refusal({"nonce", "--header=00ff", "--json"}, 2, "not 4");
}

TEST_F(ComputeFiles, OdeWritesARowAModelAndMarksThoseThatDiverge) {
  const Ended ended =
      run({"ode", "--model=cable", "--solver=euler", "--count=3", "--sweep=1,2001", "--output=out.csv"});
  EXPECT_THAT(ended.err, HasSubstr("of 3 models, 2 diverged"));
  EXPECT_EQ(ended.status, 1);
  const Table table = decode_csv(contents("out.csv"));
  ASSERT_EQ(table.cells.size(), 3 * 17U);
  EXPECT_EQ(table.columns.front(), "coupling");
  EXPECT_THAT((std::array{table.cells[0], table.cells[17], table.cells[34]}), ElementsAre(1, 1001, 2001));
  EXPECT_NEAR(table.cells[1], 0.38, 0.01);
  EXPECT_TRUE(std::isnan(table.cells[18]));
  expect_refusal({"ode", "--duration=1e6", "--dt=1e-9", "--json"}, 2, "billion");
}

TEST_F(ComputeFiles, AlignWritesPaf) {
  write_file(at("a.fa"), ">a\nTTACGTACGTAGCTAGGATCCATGCAGTCAGTTT\n");
  write_file(at("b.fa"), ">b\nGGGacgtacgtagctagCCgatccatgcagtcagAA\n>c\nA\n");
  const Words pair{"align", "--file=a.fa", "--file=b.fa"};
  succeed(pair + Words{"--output=out.paf"});
  EXPECT_EQ(contents("out.paf"), "a\t34\t2\t31\t+\tb\t36\t3\t34\t29\t31\t255\tNM:i:2\tAS:i:22\tcg:Z:14M2D15M\n");
  succeed(pair + Words{"--expect=out.paf", "--kernel=simple"});
  EXPECT_EQ(run(pair + Words{"--expect=out.paf", "--match=2"}).status, 1);
  expect_refusal({"align", "--file=a.fa", "--json"}, 2, "twice");
  write_file(at("b.fa"), ">b\nNNNN\n");
  EXPECT_EQ(readouts(pair).at("score"), 0);
}

TEST_F(ComputeFiles, AlignSearchesBothStrandsOfEveryRecord) {
  // The second read is RNA. Past its first two letters it is the reverse complement of the second gene, less a CC.
  write_file(at("a.fa"), ">first\nACGT\n>read\nAACUGACUGCAUGGAUCCUAGCUACGUACGU\n");
  write_file(at("b.fa"),
             ">short\nTTTT\n>gene\nGGGacgtacgtagctagCCgatccatgcagtcagAA\n>copy\nacgtacgtagctagCCgatccatgcagtcag\n");
  const Json found = readouts({"align", "--file=a.fa", "--file=b.fa", "--output=out.paf"});
  EXPECT_EQ(contents("out.paf"), "read\t31\t2\t31\t-\tgene\t36\t3\t34\t29\t31\t255\tNM:i:2\tAS:i:22\tcg:Z:14M2D15M\n");
  for (const auto& [key, value] : {std::pair<const char*, Json>("strand", "-"),
                                   {"name_a", "read"},
                                   {"name_b", "gene"},
                                   {"start_a", 3},
                                   {"end_a", 31}})
    EXPECT_EQ(found.at(key), value);
  write_file(at("a.fa"), ">palindrome\nGGATCC\n");
  EXPECT_EQ(readouts({"align", "--file=a.fa", "--file=a.fa"}).at("strand"), "+");
}

TEST_F(ComputeFiles, MitochondriaScoreAsPublished) {
  const std::string folder = KERNELSCOPE_TEST_DATA "/sequences/";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs " << folder;
  const Words pair{"align", "--file=" + folder + "MT-human.fa", "--file=" + folder + "MT-orang.fa"};
  EXPECT_EQ(readouts(pair).at("score"), 6680);
  succeed(pair + Words{"--autotest", "--kernel=tuned"});
}

}  // namespace
}  // namespace kernelscope
