// kernelscope check on many programs: --each and --sweep.
#include <csignal>
#include <fstream>

#include "tests/support/check_command.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

/// C compiles in a tenth of CUDA's time.
std::string in_c(const std::string& body) {
  return "#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\nint main() { " + body + " return 0; }";
}

/// Forks a child that never ends, and writes its id into the file "child".
constexpr const char* kForks = R"(int id = fork(); while (id == 0) pause();
    FILE* file = fopen("id", "w"); fprintf(file, "%d", id); fclose(file); rename("id", "child");)";

class ManyPrograms : public CheckCommand {
 protected:
  [[nodiscard]] bool has_child_ended() const {
    std::string status;
    std::getline(std::ifstream("/proc/" + contents("child") + "/stat"), status);
    return status.empty() || status.find(") Z ") != std::string::npos;
  }
};

TEST_F(ManyPrograms, NoSubmissionHoldsUpOrHarmsTheOthers) {
  struct Submission {
    std::string file;
    std::string source;
    const char* result;
    int exit_status;
  };
  const std::vector<Submission> submissions{
      {"spins.c", in_c("signal(SIGTERM, SIG_IGN); for (;;) pause();"), "stopped", 1},
      {"endless.cu",
       "__global__ void k() { for (;;) __nanosleep(1); }\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }",
       "findings", 1},
      {"typo.cu", "\nint main() { return oops; }", "compile-error", 2},
      {"floods.c", in_c("for (;;) puts(\"again and again and again\");"), "stopped", 1},
      {"crashes.c", in_c("*(volatile int*)0 = 1;"), "crashed", 1},
      {"kills.c", in_c("kill(0, SIGKILL);"), "crashed", 1},
      {"forks.c", in_c(kForks), "passed", 0},
      {"reads.c", in_c("printf(\"%d\", getchar());"), "passed", 0},
      {"returns.c", in_c("return 2;"), "failed", 1},
      {"empty.cu", "", "refused", 2},
      {"cublas.c", in_c("int cublasCreate_v2(); cublasCreate_v2();"), "unsupported", 3}};
  Words arguments{"--each", "--json", "--timeout=0.5"};
  for (const Submission& each : submissions) {
    write_file(at(each.file), each.source);
    arguments.push_back(each.file);
  }
  Process teacher(command(arguments), folder());
  ASSERT_TRUE(teacher.feed(std::as_bytes(std::span("not for them"))));
  EXPECT_EQ(teacher.wait(), 1);
  const Json programs = Json::parse(teacher.out()).at("programs");
  ASSERT_EQ(programs.size(), submissions.size());
  for (std::size_t i = 0; const Submission& each : submissions) {
    const Json& program = programs.at(i++);
    EXPECT_EQ(program.at("file"), each.file);
    EXPECT_EQ(program.at("result"), each.result) << each.file << program.at("message");
    EXPECT_EQ(program.at("exit_status"), each.exit_status) << each.file;
  }
  EXPECT_EQ(programs.at(0).at("message"), "the program was still running after 6 s; see --time-limit");
  EXPECT_EQ(programs.at(1).at("findings").at(0).at("kind"), "endless");
  EXPECT_THAT(programs.at(2).at("compiler_output").get<std::string>(), HasSubstr("typo.cu(2)"));
  EXPECT_EQ(programs.at(3).at("message"), "the program printed more than 16 MiB");
  EXPECT_EQ(programs.at(7).at("stdout"), "-1");
  EXPECT_EQ(programs.at(8).at("status"), 2);
  EXPECT_LT(teacher.out().size(), 200'000);
  EXPECT_TRUE(eventually([&] { return has_child_ended(); }));
}

TEST_F(ManyPrograms, EachReadsTheWholeInputFileAndGetsARowAndAPage) {
  const std::string echo = in_c(R"(int n = 0; scanf("%d", &n); printf("\033[2Jgot %d", n);)");
  std::filesystem::create_directory(at("ada"));
  write_file(at("ada/lab.c"), echo);
  write_file(at("ada-lab.c"), echo);
  write_file(at("bob.c"), in_c("oops;"));
  write_file(at("input"), "42");
  const Ended ended = run_to_end(Words{"sh", "-c", "env \"$@\" <input", "sh"} +
                                     command({"--each", "ada/lab.c", "ada-lab.c", "bob.c", "--report=pages"}),
                                 folder());
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.out, AllOf(ContainsRegex("== ada/lab.c\n.*got 42\n== ada-lab.c\n.*got 42\n"),
                               Not(HasSubstr("\033")), ContainsRegex("\nada/lab.c +passed +launched no kernel\n"),
                               ContainsRegex("\nbob.c +compile-error +error at line 4: .*oops"),
                               testing::EndsWith("3 programs: passed 2, compile-error 1\n")));
  EXPECT_THAT(contents("pages/ada-lab.c.html"), HasSubstr("ada/lab.c"));
  EXPECT_THAT(contents("pages/ada-lab.c-2.html"), HasSubstr("scanf"));
  EXPECT_THAT(contents("pages/bob.c.html"), HasSubstr("undeclared"));
  expect_refusal({"check", "--each", "bob.c", "--report=one.html"}, 2, "name a folder");
  expect_refusal({"check", "--each", "bob.c", "--sweep", "A=1,2"}, 2, "cannot be used together");
}

TEST_F(ManyPrograms, AnInterruptLeavesNothingRunning) {
  write_file(at("my.c"), in_c(kForks + std::string("for (;;) pause();")));
  Process teacher(command({"--each", "my.c"}), folder());
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(at("child")); }));
  teacher.terminate();
  EXPECT_EQ(teacher.wait(), 128 + SIGTERM);
  EXPECT_TRUE(eventually([&] { return has_child_ended(); }));
}

TEST_F(ManyPrograms, ASweepGivesEveryValueItsRow) {
  write_file(at("my.cu"), R"(__global__ void fill(float* data) { data[threadIdx.x * STRIDE] = 1; }
int main() { float* data; cudaMalloc(&data, 1024); fill<<<1, 32>>>(data); })");
  const Words flags{"my.cu", "-DSTRIDE=2", "--sweep", "STRIDE=8,oops,1,9"};
  const Ended ended = check(flags + Words{"--json"});
  EXPECT_EQ(ended.status, 1);
  const Json runs = Json::parse(ended.out).at("sweep");
  ASSERT_EQ(runs.size(), 4);
  for (std::size_t i = 0; const char* result : {"passed", "compile-error", "passed", "findings"}) {
    EXPECT_EQ(runs.at(i).at("result"), result);
    EXPECT_TRUE(runs.at(i).at("median_ms").is_null());
    EXPECT_EQ(runs.at(i).at("best"), i == 2);
    ++i;
  }
  EXPECT_EQ(runs.at(0).at("values"), Json({{"STRIDE", "8"}}));
  EXPECT_EQ(runs.at(0).at("kernels").at(0).at("counters").at("global_store_sectors"), 32);
  EXPECT_THAT(check(flags).out,
              AllOf(ContainsRegex("\n\\* +1 +passed [^\n]* - / 4 "), HasSubstr("out-of-bounds at line 1")));
}

}  // namespace
}  // namespace kernelscope
