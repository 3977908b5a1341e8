// How kernelscope check tells what it has found: lines of host code, the terminal, JSON and the page.
#include "tests/support/check_command.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using CheckReport = CheckCommand;

constexpr const char* kHostMistakes = R"(#include "copy.h"
namespace lab { namespace {
template <int N> __global__ void fill(int* data) { data[threadIdx.x + N] = 1; }
} }
int main() {
  int* d_a;
  cudaMalloc((void**)&d_a, 128);
  lab::fill<0><<<1, 2000>>>(d_a);
  too_much(d_a);
  too_much(d_a);
  lab::fill<1><<<1, 32>>>(d_a);
  cudaDeviceSynchronize();
})";

TEST_F(CheckReport, AMistakeInHostCodeIsBlamedOnTheUsersLine) {
  std::filesystem::create_directory(at("Zoë's lab"));
  write_file(at("Zoë's lab/my.cu"), kHostMistakes);
  write_file(at("Zoë's lab/copy.h"), "inline void too_much(int* to) {\n  cudaMemset(to, 0, 129);\n}");
  for (const char* level : {"--nvcc=-O0", "--nvcc=-O3", "--nvcc=-O0"}) {  // the last from the cache
    SCOPED_TRACE(level);
    const Ended ended = check({"Zoë's lab/my.cu", level, "--json"});
    const Json findings = Json::parse(ended.out).at("findings");
    ASSERT_EQ(findings.size(), 3) << ended.err;
    EXPECT_EQ(findings.at(0).at("line"), 8);
    EXPECT_EQ(findings.at(1).at("file"), at("Zoë's lab/copy.h").string());
    EXPECT_EQ(findings.at(1).at("line"), 2);
    EXPECT_EQ(findings.at(1).at("count"), 2);
    EXPECT_EQ(findings.at(2).at("allocation").at("line"), 7);
    EXPECT_THAT(ended.err, AllOf(HasSubstr("'d_a' (allocated at my.cu:7)"), HasSubstr("'d_a' (allocated at line 7)"),
                                 HasSubstr("2 | cudaMemset(to, 0, 129);"), Not(HasSubstr("\033"))));
  }
}

TEST_F(CheckReport, AnInterruptedProgramStillGetsItsFindings) {
  write_file(at("my.cu"), R"(#include <cstdio>
#include <unistd.h>
__global__ void k(int* data) { data[1] = 1; }
int main() { int* d; cudaMalloc(&d, 4); k<<<1, 1>>>(d); cudaDeviceSynchronize(); fputs("hanging", stderr); pause(); })");
  Process hanging(command({"my.cu"}), folder());
  ASSERT_TRUE(eventually([&] { return hanging.err().find("hanging") != std::string::npos; }));
  hanging.terminate();
  hanging.wait();
  EXPECT_THAT(hanging.err(), AllOf(HasSubstr("my.cu:3: out-of-bounds"), HasSubstr("'d' (allocated at line 4)")));
  EXPECT_THAT(check({"my.cu", "--time-limit=1"}).err, AllOf(HasSubstr("my.cu:3: "), HasSubstr("running after 1 s")));
}

TEST_F(CheckReport, TheSummaryAndThePageHaveTheCountersUnlessChecksAreOff) {
  write_file(at("column.h"), "__global__ void column(float* data) { data[threadIdx.x * 32] = 1; }");
  write_file(at("my.cu"),
             "#include \"column.h\"\nint main() { float* d; cudaMalloc(&d, 4096); column<<<1, 32>>>(d); }");
  const auto unoptimized_files = [&] {
    return std::ranges::count_if(std::filesystem::recursive_directory_iterator(at("cache")),
                                 [](const auto& file) { return file.path().extension() == ".ptx"; });
  };
  EXPECT_EQ(check({"my.cu", "--checks=off"}).err, "");
  EXPECT_EQ(unoptimized_files(), 0);
  const Ended ended = check({"my.cu", "--report=my.html"});
  EXPECT_EQ(unoptimized_files(), 1);
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, AllOf(HasSubstr("hint: in column.h, line 1 writes a column: 32 sectors"),
                               HasSubstr("Counts are of the PTX"), testing::EndsWith("no findings\n")));
  EXPECT_THAT(contents("my.html"),
              AllOf(HasSubstr("writes a column"), HasSubstr("threadIdx"), HasSubstr("cudaMalloc")));
}

TEST_F(CheckReport, AProgramThatDoesNotCompileGetsItsDocumentAndItsPage) {
  write_file(at("my.cu"), "\nint main() { return oops; }");
  const Ended ended = check({"my.cu", "--json", "--report=my.html"});
  EXPECT_EQ(ended.status, 2);
  const Json document = Json::parse(ended.out);
  EXPECT_EQ(document.at("result"), "compile-error");
  EXPECT_EQ(document.at("status"), 2);
  EXPECT_EQ(document.at("findings"), Json::array());
  EXPECT_THAT(document.at("compiler_output").get<std::string>(), HasSubstr("my.cu(2)"));
  EXPECT_THAT(contents("my.html"), HasSubstr("is undefined"));
}

TEST_F(CheckReport, ThePageReplacesNoInput) {
  write_file(at("my.cu"), "int main() {}");
  std::filesystem::create_symlink("my.cu", at("twin.html"));
  expect_refusal({"check", "my.cu", "--report=twin.html"}, 2, "would be overwritten");
  expect_refusal({"check", "my.cu", "--report=my.cu"}, 2, "must end in .html");
  expect_refusal({"check", "my.cu", "--report=nowhere/my.html"}, 2, "cannot write");
  EXPECT_EQ(contents("my.cu"), "int main() {}");
}

}  // namespace
}  // namespace kernelscope
