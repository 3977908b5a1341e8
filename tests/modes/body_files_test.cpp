// The n-body on users' files.
#include "app/io/data_file.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using BodyFiles = WithProgram;

TEST_F(BodyFiles, ARunGoesOnFromItsOwnOutput) {
  for (const char* solver : {"--solver=direct", "--solver=tree"}) {
    const Words run{"nbody", "--precision=fp64", solver};
    succeed(run + Words{"--bodies=400", "--frames=200", "--output=whole.csv"});
    succeed(run + Words{"--bodies=400", "--frames=100", "--output=half.csv"});
    succeed(run + Words{"--file=half.csv", "--frames=100", "--expect=whole.csv", "--epsilon=1e-10"});
  }
}

TEST_F(BodyFiles, TroubleStopsTheRunAndLeavesTheOldFile) {
  write_file(at("in.txt"), "1 0 0 0 0 0 0\n1 1 0 0 0 0 0\n2 1 0 0 0 1 0\n");
  write_file(at("out.csv"), "old");
  const Words run{"nbody", "--file=in.txt", "--output=out.csv"};
  expect_refusal(run + Words{"--softening=0"}, 2, "bodies 2 and 3");
  expect_refusal(run + Words{"--dt=1e30"}, 1, "body 1");
  EXPECT_EQ(contents("out.csv"), "old");
  expect_refusal({"nbody", "--model=file", "--json"}, 2, "needs a --file");
}

TEST_F(BodyFiles, APublicTipsyFileComesBackAsItWas) {
  const std::string path = KERNELSCOPE_TEST_DATA "/bodies/model3_child_compact.tipsy";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "needs " << path;
  const Words run{"nbody", "--file=" + path, "--solver=tree"};
  EXPECT_EQ(json(run + Words{"--dt=0", "--output=out.tipsy"}).at("readouts").at("bodies"), 22000);
  EXPECT_TRUE(contents("out.tipsy") == read_file(path, kGibibyte));
  succeed(run + Words{"--dt=0", "--expect=out.tipsy"});
  EXPECT_EQ(this->run(run + Words{"--expect=out.tipsy"}).status, 1);
  succeed(run + Words{"--autotest"});
}

TEST_F(BodyFiles, AnArrayGivesWhatATableDoes) {
  succeed({"nbody", "--bodies=9", "--precision=fp64", "--output=start.npy"});
  succeed({"nbody", "--bodies=9", "--precision=fp64", "--output=start.csv"});
  EXPECT_THAT(contents("start.npy"), testing::HasSubstr("'<f8', 'fortran_order': False, 'shape': (9, 7)"));
  succeed({"nbody", "--file=start.csv", "--precision=fp64", "--output=end.csv"});
  succeed({"nbody", "--file=start.npy", "--precision=fp64", "--expect=end.csv"});
  write_data(at("bad.npy"), Array{{2, 3}, std::vector<float>(6)});
  expect_refusal({"nbody", "--file=bad.npy", "--json"}, 2, "shaped [2, 3]");
}

TEST_F(BodyFiles, ATipsyFilesSofteningIsTheDefault) {
  succeed({"nbody", "--bodies=9", "--softening=0.375", "--output=start.tipsy"});
  succeed({"nbody", "--file=start.tipsy", "--softening=0.375", "--output=end.csv"});
  succeed({"nbody", "--file=start.tipsy", "--expect=end.csv"});
  EXPECT_EQ(run({"nbody", "--file=start.tipsy", "--softening=0.01", "--expect=end.csv"}).status, 1);
}

}  // namespace
}  // namespace kernelscope
