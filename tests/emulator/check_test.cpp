// kernelscope check, on whole programs.
#include "app/os/text.h"
#include "tests/support/check_command.h"

namespace kernelscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kEcho = R"(#include <cstdio>
#include "factor.h"
__global__ void scale(int* value) { *value *= FACTOR; }
int main(int, char** arguments) {
  int* value = nullptr;
  cudaMallocManaged(&value, sizeof(int));
  if (std::scanf("%d", value) != 1) *value = 1;
  scale<<<1, 1>>>(value);
  scale<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  std::printf("%d %s", *value, arguments[1] ? arguments[1] : "");
  std::fputs("to stderr", stderr);
  return *value == 0 ? 7 : 0;
})";

class SoundProgram : public CheckCommand, public testing::WithParamInterface<const char*> {};

TEST_P(SoundProgram, PassesItsOwnChecksWithNoFinding) {
  const Ended ended = check({source_path("tests/emulator") / GetParam()});
  EXPECT_EQ(ended.status, 0) << ended.err;
  const bool prints = GetParam() == std::string_view("programs/language.cu");
  EXPECT_EQ(ended.out, prints ? "0| 3.14|ab  |z|10000000000|7| xy|1.000000e-05|%\npassed\n" : "passed\n");
}

INSTANTIATE_TEST_SUITE_P(, SoundProgram,
                         testing::Values("programs/threads.cu", "programs/language.cu", "programs/libraries.cu",
                                         "runtime/memory.cu", "runtime/streams.cu", "runtime/managed.cu"),
                         [](const auto& test) { return std::filesystem::path(test.param).stem().string(); });

TEST_F(CheckCommand, ThreadsAlsoCooperateInTheCodeForTheNewestCard) {
  const Ended ended = check({source_path("tests/emulator/programs/threads.cu"), "--arch=sm_120"});
  EXPECT_EQ(ended.out, "passed\n") << ended.err;
}

/// The line of mistakes.cu whose closing comment has that word.
int line_marked(const std::string& word) {
  const std::string text = read_file(source_path("tests/emulator/programs/mistakes.cu"), kMebibyte);
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t comment = line.find("  // ");
    if (comment != std::string_view::npos && line.find(" " + word, comment) != std::string_view::npos) return number;
  }
  return 0;
}

TEST_F(CheckCommand, EachMistakeStopsItsKernelAndIsBlamedOnItsLine) {
  struct Mistake {
    std::string name;
    const char* kind;
    const char* message;
    const char* error;  // what the program gets from cudaDeviceSynchronize
  };
  const std::string program = source_path("tests/emulator/programs/mistakes.cu");
  for (const auto& [name, kind, message, error] : std::vector<Mistake>{
           {"global", "out-of-bounds", "a write at index 64", "cudaErrorIllegalAddress"},
           {"header", "out-of-bounds", "at index -1", "cudaErrorIllegalAddress"},
           {"shared", "out-of-bounds", "of the shared 'tile', which has 32 elements", "cudaErrorIllegalAddress"},
           {"constant", "out-of-bounds", "limits', which has 4 elements", "cudaErrorIllegalAddress"},
           {"recursion", "out-of-bounds", "stack overflowed", "cudaErrorIllegalAddress"},
           {"null", "invalid-pointer", "null pointer", "cudaErrorIllegalAddress"},
           {"freed", "invalid-pointer", "has been freed", "cudaErrorIllegalAddress"},
           {"host", "invalid-pointer", "host pointer", "cudaErrorIllegalAddress"},
           {"misaligned", "misaligned", "multiple of 8", "cudaErrorMisalignedAddress"},
           {"assert", "assert", "threadIdx.x != 5", "cudaErrorAssert"},
           {"endless", "endless", "after 1 s", "cudaErrorLaunchTimeout"},
           {"deadlock", "endless", "deadlock", "cudaErrorLaunchTimeout"},
           {"launch", "bad-launch", "2000", "cudaSuccess"},
           {"copy", "out-of-bounds", "at index 64 of 'data'", ""}}) {
    SCOPED_TRACE(name);
    const Ended ended = check({program, "--json", "--timeout=1", "--", name});
    EXPECT_EQ(ended.status, 1);
    const Json report = Json::parse(ended.out);
    EXPECT_EQ(report.at("status"), 0);
    EXPECT_EQ(report.at("stdout"), error);
    // The shuffle that some lanes skip is a finding of its own, before the deadlock that it leads to.
    ASSERT_EQ(report.at("findings").size(), name == "deadlock" ? 2 : 1);
    const Json& finding = report.at("findings").back();
    EXPECT_EQ(finding.at("kind"), kind);
    EXPECT_EQ(finding.at("line"), line_marked(name));
    EXPECT_THAT(finding.at("message").get<std::string>(), HasSubstr(message));
  }
  EXPECT_THAT(check({program, "--", "global"}).err,
              AllOf(HasSubstr("mistakes.cu:" + std::to_string(line_marked("global")) + ": out-of-bounds: "),
                    HasSubstr("in past_the_end, block (1, 0, 0), thread (31, 0, 0)")));
  EXPECT_THAT(check({program, "--", "dereference"}).err, HasSubstr("pointer from cudaMalloc outside a kernel"));
  const Ended refused = check({program, "--", "unsupported"});
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err,
              HasSubstr("mistakes.cu:" + std::to_string(line_marked("unsupported")) + ": the emulator lacks %pm3"));
}

TEST_F(CheckCommand, TheProgramKeepsItsStreamsAndIsCompiledAgainOnlyAfterAChange) {
  write_file(at("my.cu"), kEcho);
  std::filesystem::create_directory(at("headers"));
  write_file(at("headers/factor.h"), "#define FACTOR 3\n");
  const Words flags{"my.cu", "-I", "headers"};
  Process fed(command(flags + Words{"--", "--json"}), folder());
  ASSERT_TRUE(fed.feed(std::as_bytes(std::span("5\n"))));
  EXPECT_EQ(fed.wait(), 0) << fed.err();
  EXPECT_EQ(fed.out(), "45 --json");

  // A compiler cannot run with no shell and no host compiler on the path.
  const Ended again = run_to_end(Words{"PATH=/nowhere"} + command(flags + Words{"--json"}), folder());
  const Json document = Json::parse(again.out);
  EXPECT_EQ(document.at("status"), 0);
  EXPECT_EQ(document.at("stdout"), "9 ");
  EXPECT_EQ(document.at("stderr"), "to stderr");
  EXPECT_EQ(document.at("findings"), Json::array());
  ASSERT_EQ(document.at("kernels").size(), 1);
  EXPECT_EQ(document.at("kernels").at(0).at("name"), "scale");
  EXPECT_EQ(document.at("kernels").at(0).at("launches"), 2);
  write_file(at("factor.h"), "#define FACTOR 2\n");
  EXPECT_EQ(check(flags).out, "4 ") << "a new header beside the file comes before the other";
  write_file(at("factor.h"), "#define FACTOR 0\n");
  const Ended failed = check(flags);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("the program returned 7"));
}

TEST_F(CheckCommand, PathsAndMacrosStayText) {
  const std::string odd = R"(-a "b", $(touch hit) `touch hit` \e)";
  std::filesystem::create_directory(at(odd));
  write_file(at(odd) / "$(touch hit).CU", "\xEF\xBB\xBF" + std::string(kEcho) + "\r\nconst char* text = TEXT;\r\n");
  write_file(at(odd) / "factor.h", "#define FACTOR PAIR\r\n");
  const Words flags{"./" + odd + "/$(touch hit).CU", "-I", "./" + odd, "-D", "PAIR=max(2, 4)",
                    "-DTEXT=\"$(touch hit)\""};
  const Ended ended = check(flags);
  EXPECT_EQ(ended.out, "16 ") << ended.err;
  EXPECT_FALSE(std::filesystem::exists(at("hit")));
  write_file(at(odd) / "factor.h", "#define FACTOR 2\n");
  EXPECT_EQ(check(flags).out, "4 ");
}

TEST_F(CheckCommand, SeveralFilesBecomeOneProgramForTheChosenCard) {
  write_file(at("card.cu"), "__device__ int card() {\n#ifdef __CUDA_ARCH__\nreturn __CUDA_ARCH__;\n#endif\n}");
  write_file(at("show.cu"),
             "#include <cstdio>\n__device__ int card();\n__global__ void k() { printf(\"%d\", card()); }\nvoid show() "
             "{ k<<<1, 1>>>(); }");
  write_file(at("main.cpp"),
             "#include <cuda_runtime.h>\nvoid show();\nint main() { show(); return cudaDeviceSynchronize(); }");
  const Ended ended = check({"main.cpp", "show.cu", "card.cu", "--arch=sm_75", "--nvcc=-rdc=true"});
  EXPECT_EQ(ended.status, 0) << ended.err;
  EXPECT_EQ(ended.out, "750");
}

TEST_F(CheckCommand, KernelsLaunchKernelsInTheOrderOfTheirStreams) {
  write_file(at("my.cu"), R"(#include <cstdio>
__global__ void say(char letter, int depth) {
  printf("%c%d ", letter, gridDim.z * blockDim.y);
  if (depth > 0) say<<<1, 1, 0, cudaStreamTailLaunch>>>('z', 0);
  for (int i = 0; i < depth; ++i) say<<<dim3(1, 1, i + 1), 1>>>(letter + 1, depth - 1 - i);
}
int main() { say<<<1, 1>>>('a', 2); return cudaDeviceSynchronize(); })");
  const Ended ended = check({"my.cu", "--nvcc=-rdc=true"});
  EXPECT_EQ(ended.status, 0) << ended.err;
  EXPECT_EQ(ended.out, "a1 b1 c1 z1 b2 b2 z1 ");
}

TEST_F(CheckCommand, WhatDoesNotCompileOrIsLackingHasItsOwnStatus) {
  expect_status("\nint main() { return oops; }", 2, "my.cu(2)");
  expect_status("__global__ void k() {}", 2, "has no main()");
  expect_status("extern \"C\" int cublasCreate_v2(void*);\nint main() { return cublasCreate_v2(0); }", 3,
                "my.cu:2: the emulator lacks the function cublasCreate_v2");
  expect_status("int main() {}", 3, "lacks the library cublas", {"--nvcc=-lcublas"});
  expect_refusal({"check"}, 2, "needs a file");
  expect_refusal({"check", "missing.cu"}, 2, "missing.cu");
  expect_refusal({"check", "my.cu", "--arch=sm_20"}, 2, "sm_75");
  expect_refusal({"my.cu"}, 2, "kernelscope check my.cu");
}

TEST_F(CheckCommand, AMistypedOptionIsNamed) {
  expect_refusal({"check", "my.cu", "--oops=1"}, 2, "no option --oops;");
  expect_refusal({"check", "-xyz", "my.cu"}, 2, "no option -x;");
  expect_refusal({"check", "my.cu", "--wat"}, 2, "no option --wat;");
  expect_refusal({"check", "my.cu", "--json=1"}, 2, "--json takes no value");
  expect_refusal({"check", "my.cu", "--arch"}, 2, "--arch needs a value");
  expect_refusal({"check", "my.cu", "--report="}, 2, "--report needs a value");
  expect_refusal({"check", "my.cu", "-I"}, 2, "-I needs a value");
}

TEST_F(CheckCommand, ASaveStopsAnEndlessRunUnderWatch) {
  const auto source = [](const std::string& body) {
    return "#include <cstdio>\n__global__ void k() { " + body +
           " }\nint main() { fputs(\"running\", stderr); k<<<1, 1>>>(); cudaDeviceSynchronize(); }";
  };
  write_file(at("my.cu"), source("for (;;) __nanosleep(1);"));
  const Process watching(command({"my.cu", "--watch", "--timeout=0"}), folder());
  ASSERT_TRUE(eventually([&] { return watching.err().find("running") != std::string::npos; }));
  write_file(at("my.cu"), source(""));
  EXPECT_TRUE(eventually([&] { return watching.err().find("status 0; waiting") != std::string::npos; }))
      << watching.err();
}

TEST_F(CheckCommand, ItsOwnProgramNeedsNoGraphicsLibrary) {
  const std::string alone = std::string(KERNELSCOPE_PROGRAM) + "-check";
  EXPECT_THAT(run_to_end({"ldd", alone}).out, AllOf(HasSubstr("libc.so"), Not(testing::ContainsRegex("GL|glfw|X11"))));
  EXPECT_THAT(run_to_end({alone, "--help"}).out, HasSubstr("--arch"));
}

}  // namespace
}  // namespace kernelscope
