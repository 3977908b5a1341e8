// Findings, counters and sweeps as text and as JSON, from made-up results.
#include "app/report/text.h"

#include <gmock/gmock.h>

#include "app/check/host_lines.h"
#include "app/report/json.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using emulator::Finding;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

Inspection with_a_race() {
  Inspection inspection{.files = {{"/my.cu", "\xEF\xBB\xBF allocate(a);\r\n\ta[0] = 1;\r\n  b = a[0];"}}};
  inspection.results.findings.push_back({.kind = Finding::Kind::kRace,
                                         .message = "a read of 'a'",
                                         .kernel = "k",
                                         .file = "/my.cu",
                                         .line = 3,
                                         .block = {1, 2, 3},
                                         .thread = {4, 5, 6},
                                         .count = 1200,
                                         .other = {"the write", "/my.cu", 2},
                                         .allocation = {"allocated here", "/my.cu", 1},
                                         .remedy = "add a barrier"});
  return inspection;
}

/// Its 100 loads take `sectors` each, where 4 would do.
emulator::KernelProfile loading(const std::string& name, emulator::Word sectors, const std::string& file = "/my.cu") {
  const emulator::Counters counters{
      .warp_instructions = 400, .thread_instructions = 6400, .flops = 6400, .global_load = {100, 100 * sectors, 400}};
  return {.name = name,
          .launches = 2,
          .blocks = 10,
          .checked_blocks = 10,
          .registers = 12,
          .threads = 32,
          .occupancy = 0.5,
          .lines = {{file, 2, counters, {{}}}}};
}

TEST(FindingsText, ReadsLikeACompilersError) {
  EXPECT_EQ(findings_text(with_a_race(), Coloring::kPlain), R"(/my.cu:3: race: a read of 'a'
     3 | b = a[0];
  in k, block (1, 2, 3), thread (4, 5, 6); 1,200 times
/my.cu:2: note: the write
     2 | a[0] = 1;
/my.cu:1: note: allocated here
     1 | allocate(a);
  remedy: add a barrier

)");
  EXPECT_THAT(findings_text(with_a_race(), Coloring::kColored), HasSubstr("\033[1;31mrace:\033[0m"));
}

TEST(FindingsText, NoControlCharacterOfTheUsersReachesTheTerminal) {
  const std::string nasty = "x\033[2J\a\b\x7F\xC2\x9B\x9By";
  Inspection inspection = with_a_race();
  inspection.files = {{nasty, "\n\n" + nasty}};
  Finding& finding = inspection.results.findings[0];
  finding.file = finding.kernel = finding.other.text = finding.remedy = nasty;
  finding.message = "one\nline\r" + nasty;
  inspection.results.kernels = {loading(nasty, 32, nasty)};
  const std::string text =
      findings_text(inspection, Coloring::kPlain) + kernels_text(inspection, Coloring::kPlain) + printed_text(nasty, 1);
  EXPECT_EQ(text.find_first_of("\033\a\b\r\x7F\x9B"), std::string::npos) << text;
  EXPECT_THAT(text, AllOf(HasSubstr("one line"), HasSubstr("3 | x")));
}

TEST(FindingsText, ManyAreCountedButTheOneThatStoppedTheKernelIsShown) {
  Inspection inspection = with_a_race();
  inspection.results.findings.resize(50, inspection.results.findings[0]);
  inspection.results.findings.push_back({.message = "the last"});
  EXPECT_THAT(findings_text(inspection, Coloring::kPlain),
              AllOf(HasSubstr("out-of-bounds: the last"), HasSubstr("and 30 more findings")));
}

TEST(KernelsText, HasARowAndHintsForEachKernel) {
  Inspection inspection = with_a_race();
  EXPECT_EQ(kernels_text(inspection, Coloring::kPlain), "");
  inspection.architecture = 89;
  inspection.results.kernels = {loading("good", 4), loading("poor", 32)};
  EXPECT_THAT(
      kernels_text(inspection, Coloring::kPlain),
      AllOf(ContainsRegex("\ngood +2 +12 +50% +4 / - +16 +0.50\npoor +2 +12 +50% +32 / - +16 +0.06\n  hint: line 2 "),
            HasSubstr("Counts are of the PTX for sm_89.\n"), Not(HasSubstr("blocks"))));
  inspection.results.kernels[0].blocks = 70;
  EXPECT_THAT(kernels_text(inspection, Coloring::kPlain), HasSubstr("and of 25% of the blocks"));
}

TEST(KernelsText, StaysShortAmongALibrarysKernels) {
  Inspection inspection = with_a_race();
  for (int i = 0; i < 100; ++i)
    inspection.results.kernels.push_back(loading("cub::detail::Scan<" + std::string(900, 'T') + ">", 32, "/cub.h"));
  inspection.results.kernels.push_back(loading("mine", 4));
  const std::string text = kernels_text(inspection, Coloring::kPlain);
  EXPECT_THAT(text, AllOf(HasSubstr("\nmine "), HasSubstr("\nScan<…> "), HasSubstr("93 more"), Not(HasSubstr("hint"))));
  EXPECT_LT(text.size(), 1000);
}

TEST(ResultsJson, HasTheOtherPlacesAndSumsTheLines) {
  emulator::Results results = with_a_race().results;
  results.findings.emplace_back();
  results.kernels = {loading("k", 32)};
  results.add(loading("k", 4, "/other.h"));
  Json document;
  add_results(document, results);
  EXPECT_EQ(document.at("findings").at(0), Json::parse(R"({"kind": "race", "message": "a read of 'a'", "kernel": "k",
      "file": "/my.cu", "line": 3, "other_line": 2, "block": [1, 2, 3], "thread": [4, 5, 6], "count": 1200,
      "other": {"text": "the write", "file": "/my.cu", "line": 2},
      "allocation": {"text": "allocated here", "file": "/my.cu", "line": 1}, "remedy": "add a barrier"})"));
  EXPECT_EQ(document.at("findings").at(1).at("other_line"), 0);
  EXPECT_TRUE(document.at("findings").at(1).at("other").is_null());
  const Json& kernel = document.at("kernels").at(0);
  EXPECT_EQ(kernel.at("counters").at("global_load_sectors"), 3600);
  EXPECT_EQ(kernel.at("lines").at(1).at("counters").at("global_load_sectors"), 400);
  EXPECT_THAT(kernel.at("hints").at(0).get<std::string>(), HasSubstr("32 sectors a request"));
}

TEST(AllocatedName, IsGivenOnlyWhereTheLineMakesItPlain) {
  for (const char* line : {"cudaMalloc(&d_a, n);", "CHECK( cudaMalloc( (void **) & d_a , n & 3) );",
                           "cudaMallocManaged(reinterpret_cast<void**>(&d_a), n); // not cudaMalloc(&b, n)",
                           "check(cudaMalloc((void**)&(d_a), n), \"cudaMalloc failed\");", "cudaHostAlloc(&d_a,"})
    EXPECT_EQ(check::allocated_name(line), "d_a") << line;
  EXPECT_EQ(check::allocated_name("cudaMalloc(&job->in[2], n);"), "job->in[2]");
  for (const char* line : {"cudaMalloc(&a, n); cudaMalloc(&b, n);", "cudaMalloc(pointer, n & m);", "cudaMalloc(&",
                           "cudaMalloc(&), n", "thrust::device_vector<int> d(n);", "cudaMalloc(&a + 1, n);", ""})
    EXPECT_EQ(check::allocated_name(line), "") << line;
}

TEST(Sweep, TriesEveryCombinationUpToItsLimit) {
  std::vector<Variant> variants;
  add_sweep(variants, "A=1, max(2,3)");
  add_sweep(variants, "B=x,y");
  std::vector<std::string> labels;
  std::ranges::transform(variants, std::back_inserter(labels), label_of);
  EXPECT_THAT(labels, testing::ElementsAre("A=1 B=x", "A=1 B=y", "A=max(2,3) B=x", "A=max(2,3) B=y"));
  for (const char* bad : {"A=5", "C", "C=", "=1", "C=1,,2", "1C=1", "C=1\n#error"})
    EXPECT_THROW(add_sweep(variants, bad), InputError) << bad;
  add_sweep(variants, "C=1,2,3,4,5,6,7,8");
  add_sweep(variants, "D=1,2,3,4,5,6,7,8");
  EXPECT_EQ(variants.size(), kMaxVariants);
  EXPECT_THROW(add_sweep(variants, "E=1,2"), InputError);
}

TEST(Sweep, TheBestHasPassedAndATimeOutweighsTheCost) {
  std::vector<Variant> variants;
  add_sweep(variants, "S=32,8,4");
  std::vector<Outcome> outcomes(3);
  for (std::size_t i = 0; i < 3; ++i) outcomes[i].inspection.results.kernels = {loading("k", 32)};
  EXPECT_EQ(best_of(outcomes), std::nullopt);
  EXPECT_THAT(sweep_text(variants, outcomes), HasSubstr("#ifndef"));

  outcomes[1].inspection.results.kernels = {loading("k", 8)};
  outcomes[2] = {.result = Outcome::Result::kFindings, .inspection = with_a_race()};
  outcomes[2].inspection.results.kernels = {loading("k", 4)};
  EXPECT_THAT(sweep_text(variants, outcomes), AllOf(ContainsRegex("\n\\* +8 +passed +900 +k "), Not(HasSubstr(" ms")),
                                                    HasSubstr("race at line 3"), Not(HasSubstr("#ifndef"))));
  outcomes[0].gpu_ms = 0.25;
  outcomes[1].gpu_ms = 0.5;
  EXPECT_THAT(sweep_text(variants, outcomes), ContainsRegex("\n\\* +32 +passed +0.250 ms +3,300 "));
}

}  // namespace
}  // namespace kernelscope
