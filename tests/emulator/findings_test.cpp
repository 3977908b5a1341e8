// The findings that do not stop a kernel, and the counters, on whole programs.
#include <set>

#include "app/os/text.h"
#include "tests/support/check_command.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

std::filesystem::path program(const std::string& name) { return source_path("tests/emulator/programs/" + name); }

Json named(const Json& list, const char* key, const std::string& name) {
  const auto found = std::ranges::find_if(list, [&](const Json& each) { return each.at(key) == name; });
  return found != list.end() ? *found : Json();
}

/// For each kernel, the kind of its finding and the lines that it involves.
using Expected = std::map<std::string, std::pair<std::string, std::set<int>>>;

Expected marked_in(const std::string& text) {
  Expected all;
  std::string kernel;
  for (int number = 1; std::string_view line : split_lines(text)) {
    constexpr std::string_view kKernel = "__global__ void ";
    constexpr std::string_view kFinds = "// finds ";
    if (line.starts_with(kKernel)) kernel = line.substr(kKernel.size(), line.find('(') - kKernel.size());
    const std::size_t mark = line.find(kFinds);
    if (mark != std::string_view::npos) all[kernel].first = line.substr(mark + kFinds.size());
    if (mark != std::string_view::npos || line.ends_with("// and here")) all[kernel].second.insert(number);
    ++number;
  }
  return all;
}

TEST_F(CheckCommand, EachQuietMistakeIsFoundAtItsLinesAndNothingElseIs) {
  const Expected expected = marked_in(read_file(program("findings.cu"), kMebibyte));
  ASSERT_GT(expected.size(), 30);
  for (const char* card : {"--arch=sm_75", "--arch=sm_120"}) {
    const Ended ended = check({program("findings.cu"), card, "--json"});
    EXPECT_EQ(ended.status, 1);
    const Json report = Json::parse(ended.out);
    EXPECT_EQ(report.at("status"), 0) << "none of them stops its kernel";
    Expected found;
    for (const Json& finding : report.at("findings")) {
      auto& [kind, lines] = found[finding.at("kernel")];
      EXPECT_TRUE(kind.empty() || kind == finding.at("kind").get<std::string>()) << finding;
      kind = finding.at("kind");
      lines.insert({finding.at("line").get<int>(), finding.at("other_line").get<int>()});
      lines.erase(0);
      EXPECT_NE(finding.at("remedy"), "") << finding;
    }
    EXPECT_EQ(found, expected) << card;

    const Json race = named(report.at("findings"), "kernel", "no_barrier");
    EXPECT_EQ(race.at("message"), "a read at index 63 of the shared 'tile' races with another warp's write");
    EXPECT_EQ(race.at("count"), 64);
    const Json unwritten = named(report.at("findings"), "kernel", "half_a_tile");
    EXPECT_THAT(unwritten.at("message").get<std::string>(), HasSubstr("index 40 of the shared 'tile'"));
    EXPECT_EQ(unwritten.at("thread"), Json({40, 0, 0}));
    EXPECT_THAT(named(report.at("findings"), "kernel", "lost_update").at("remedy").get<std::string>(),
                HasSubstr("atomicAdd"));
  }
}

TEST_F(CheckCommand, NoMistakeIsHiddenByTheSameLineOfAnotherFile) {
  write_file(at("race.cuh"), "__device__ void race(int* out) { out[0] = threadIdx.x; }\n");
  write_file(at("unset.cuh"), "__device__ void use(const int* in, int* out) { if (*in > 3) out[threadIdx.x] = 1; }\n");
  write_file(at("main.cu"), R"(#include "race.cuh"
#include "unset.cuh"
__global__ void both(int* raced, const int* unset, int* out) { race(raced); use(unset, out); }
int main() {
  int* arrays[3];
  for (int*& array : arrays) cudaMalloc(&array, 256);
  both<<<1, 64>>>(arrays[0], arrays[1], arrays[2]);
  return cudaDeviceSynchronize();
})");
  const Json report = Json::parse(check({"main.cu", "--json"}).out);
  std::set<std::string> kinds;
  for (const Json& finding : report.at("findings")) {
    EXPECT_EQ(finding.at("line"), 1) << finding;
    kinds.insert(finding.at("kind").get<std::string>());
  }
  EXPECT_THAT(kinds, testing::ElementsAre("race", "uninitialized"));
}

TEST_F(CheckCommand, FindingsAndCountersAreTheSameOnAnyNumberOfCores) {
  const Words arguments = command({program("findings.cu"), "--json"});
  const Ended one = run_to_end(Words{"OMP_NUM_THREADS=1"} + arguments, folder());
  EXPECT_EQ(one.status, 1);
  for (int run = 0; run < 5; ++run)
    EXPECT_EQ(run_to_end(Words{"OMP_NUM_THREADS=7"} + arguments, folder()).out, one.out);
}

TEST_F(CheckCommand, WithChecksOffNothingQuietIsFoundOrCounted) {
  const Ended ended = check({program("findings.cu"), "--checks=off", "--json"});
  EXPECT_EQ(ended.status, 0) << ended.err;
  const Json kernel = Json::parse(ended.out).at("kernels").at(0);
  EXPECT_EQ(kernel.at("launches"), 1);
  EXPECT_EQ(kernel.at("lines"), Json::array());
}

TEST_F(CheckCommand, CorrectKernelsThatLookLikeMistakesHaveNoFinding) {
  for (const char* card : {"--arch=sm_75", "--arch=sm_120"}) {
    const Ended ended = check({program("correct.cu"), "--nvcc=-std=c++20", card});
    EXPECT_EQ(ended.status, 0) << ended.err;
    EXPECT_EQ(ended.out, "passed\n");
  }
}

TEST_F(CheckCommand, AHeaderInTheUsersOwnIncludeFolderKeepsItsLines) {
  std::filesystem::create_directory(at("include"));
  write_file(at("include/mine.cuh"), "__device__ void put(int* out) {\n  *out = threadIdx.x;\n}\n");
  write_file(at("my.cu"), R"(#include "mine.cuh"
__global__ void all_put(int* out) { put(out); }
int main() {
  int* out;
  cudaMalloc(&out, 4);
  all_put<<<1, 2>>>(out);
})");
  const Json findings = Json::parse(check({"my.cu", "-I", "include", "--json"}).out).at("findings");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings.at(0).at("file").get<std::string>(), testing::EndsWith("include/mine.cuh"));
  EXPECT_EQ(findings.at(0).at("line"), 2);
}

TEST_F(CheckCommand, CountersEqualThoseThatNsightComputeMeasuredOnAnH100) {
  const Ended ended = check({program("counters.cu"), "--arch=sm_90", "--json"});
  ASSERT_EQ(ended.status, 0) << ended.err;
  const Json kernels = Json::parse(ended.out).at("kernels");
  const std::string table = read_file(program("nsight_counters.tsv"), kMebibyte);
  const std::vector<std::string_view> rows = split_lines(table);
  ASSERT_EQ(rows.size() - 1, kernels.size());
  for (std::string_view row : std::span(rows).subspan(1)) {
    const Json kernel = named(kernels, "name", std::string(take_until(row, "\t")));
    std::string_view names = rows.front().substr(rows.front().find('\t') + 1);
    for (std::string name; (name = take_until(names, "\t")) != "occupancy_percent";)
      EXPECT_EQ(kernel.at("counters").at(name).dump(), take_until(row, "\t")) << kernel.at("name") << " " << name;
    EXPECT_NEAR(100 * kernel.at("occupancy").get<double>(), std::stod(std::string(row)), 0.005)
        << "it has two decimals";
  }
}

TEST_F(CheckCommand, CountersBelongToTheirLinesAndBecomeHints) {
  write_file(at("my.cu"), R"(__global__ void columns(const float* in, float* out, int rounds) {
  const float value = in[threadIdx.x * 64];
  if (threadIdx.x % 4 == 0)
    out[threadIdx.x / 4] = fmaf(value, value, 1);
}
__global__ void rows(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x] * in[threadIdx.x + 64]; }
__global__ void local(int* out, int index) {
  int first[8] = {}, second[8] = {};
  first[index] = 1;
  second[out[0] % 8] = 2;
  out[threadIdx.x] = first[out[1] % 8] + second[out[2] % 8];
}
int main(int count, char**) {
  float *in, *out;
  cudaMalloc(&in, 4096 * sizeof(float));
  cudaMalloc(&out, 64 * sizeof(float));
  cudaMemset(in, 0, 4096 * sizeof(float));
  for (int i = 0; i < 1500; ++i) columns<<<1, 64>>>(in, out, i);
  rows<<<1, 64>>>(in, out);
  if (count > 1) local<<<1, 1>>>(reinterpret_cast<int*>(in), 8);
})");
  const Json kernels = Json::parse(check({"my.cu", "--json"}).out).at("kernels");
  const Json columns = named(kernels, "name", "columns");
  EXPECT_EQ(columns.at("launches"), 1500);
  EXPECT_EQ(columns.at("counters").at("divergent_branches"), 1500 * 2);
  EXPECT_EQ(columns.at("counters").at("flops"), 1500 * 16 * 2);
  const auto counters_at = [&](int line) {
    return std::ranges::find(columns.at("lines"), line, [](const Json& each) { return each.at("line").get<int>(); })
        ->at("counters");
  };
  EXPECT_EQ(counters_at(2).at("global_load_requests"), 1500 * 2);
  EXPECT_EQ(counters_at(4).at("global_store_sectors"), 1500 * 2);
  EXPECT_EQ(counters_at(4).at("thread_instructions"), 8 * counters_at(4).at("warp_instructions").get<int>());
  EXPECT_THAT(columns.at("hints").at(0).get<std::string>(), HasSubstr("line 2 reads a column"));
  EXPECT_EQ(named(kernels, "name", "rows").at("hints"), Json::array());

  const Json findings = Json::parse(check({"my.cu", "--json", "--", "local"}).out).at("findings");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings.at(0).at("line"), 9);
  EXPECT_EQ(findings.at(0).at("message"), "a write at index 8 of a local array, which has 8 elements of 4 bytes");
}

}  // namespace
}  // namespace kernelscope
