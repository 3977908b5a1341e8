// What the source view and the HTML report share.
#include "app/report/annotations.h"

#include <gmock/gmock.h>

#include "app/report/diagnostics.h"
#include "app/report/warp_picture.h"
#include "tests/support/inspections.h"

namespace kernelscope {
namespace {

using emulator::Space;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// A line's colored tokens, each after the first letter of its kind.
std::string colors_of(const SourceText& text, int line) {
  std::string colors;
  std::string whole;
  for (const Token& token : text.tokens(line)) {
    whole += token.text;
    if (token.syntax != Syntax::kPlain)
      colors.append(1, " ktgfnscd"[static_cast<int>(token.syntax)]).append("[").append(token.text).append("]");
  }
  EXPECT_EQ(whole, text.line(line));
  return colors;
}

TEST(Syntax, ColorsCuda) {
  const SourceText text(
      "# include <cstdio> // why\n"
      "__global__ void add(float4* a2) { a2[threadIdx.x].x = 1e-3f + 0xFE-1'000; }\n"
      "add<<<1, n>>>(\"\\\" // no\", '\"'); return;");
  EXPECT_EQ(colors_of(text, 1), "d[# include]s[ <cstdio>]c[// why]");
  EXPECT_EQ(colors_of(text, 2), "g[__global__]t[void]f[add]t[float4]g[threadIdx]n[1e-3f]n[0xFE]n[1'000]");
  EXPECT_EQ(colors_of(text, 3), R"(f[add]g[<<<]n[1]g[>>>]s["\" // no"]s['"']k[return])");
}

TEST(Syntax, CommentsAndRawStringsGoOnOverLines) {
  const SourceText text("int /*/ a\n\nb */ if // c \\\nd\nR\"x(e\n)\" )x\" for \"open\nint");
  const std::array expected{
      "t[int]c[/*/ a]", "", "c[b */]k[if]c[// c \\]", "c[d]", "s[R\"x(e]", "s[)\" )x\"]k[for]s[\"open]", "t[int]"};
  ASSERT_EQ(text.line_count(), expected.size());
  for (int line = 1; line <= text.line_count(); ++line) EXPECT_EQ(colors_of(text, line), expected.at(line - 1));
}

TEST(Syntax, TakesFilesAsPeopleSaveThem) {
  const SourceText text(
      "\xEF\xBB\xBF"
      "a\tb\r\n// caf\xE9 caf\xC3\xA9 \x1B \xC0\xBC \xED\xA0\x80 \xE2\x82\r\n" +
      std::string(5000, 'x'));
  EXPECT_EQ(text.line(1), "a   b");
  EXPECT_EQ(text.line(2), "// caf\uFFFD café \uFFFD \uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \uFFFD\uFFFD");
  EXPECT_EQ(text.line(3), std::string(1000, 'x') + "…");
  EXPECT_EQ(SourceText("a\rb\r").line_count(), 2);
  EXPECT_EQ(SourceText(std::string(1'000'000, '\n')).line_count(), SourceText::kMaxLines + 1);
}

TEST(CompilerLog, GivesErrorsAndWarningsAtTheirLines) {
  const std::string log = R"(/a: b (2)/my.cu(12): error: no instance of "f" matches
            argument types are: (int)
      f(1);
      ^
my.cu:3: warning #177-D: variable "n" was never referenced
my.cu:3: warning #177-D: variable "n" was never referenced
Remark: The warnings can be suppressed with "-diag-suppress <warning-number>"
In file included from my.cu:1:
tile.h:1:10: fatal error: gone.h: No such file or directory
    1 | #include "gone.h" // error: not this
      |          ^~~~~~~~
tile.h:2:1: note: declared here
ptxas error   : Entry function 'k' uses too much shared data
my.cu:(.text+0x9): undefined reference to `g()'
collect2: error: ld returned 1 exit status
1 error detected in the compilation of "my.cu".
)";
  EXPECT_THAT(
      parse_compiler_log(log),
      ElementsAre(Diagnostic{true, "/a: b (2)/my.cu", 12, "no instance of \"f\" matches", "argument types are: (int)"},
                  Diagnostic{false, "my.cu", 3, "variable \"n\" was never referenced"},
                  Diagnostic{true, "tile.h", 1, "gone.h: No such file or directory"},
                  Diagnostic{.message = "Entry function 'k' uses too much shared data"},
                  Diagnostic{.message = "undefined reference to `g()'"},
                  Diagnostic{.message = "ld returned 1 exit status"}));
}

std::vector<WarpPicture::Box> below_lanes(const WarpPicture& picture, WarpPicture::Ink ink) {
  std::vector<WarpPicture::Box> boxes;
  std::ranges::copy_if(picture.boxes, std::back_inserter(boxes),
                       [&](const auto& box) { return box.ink == ink && box.top > picture.boxes.front().bottom; });
  return boxes;
}

/// Of the sectors' width.
double used_share(const WarpPicture& picture) {
  const auto width_of = [&](WarpPicture::Ink ink) {
    double width = 0;
    for (const WarpPicture::Box& box : below_lanes(picture, ink)) width += box.right - box.left;
    return width;
  };
  return width_of(WarpPicture::Ink::kUsed) / width_of(WarpPicture::Ink::kWasted);
}

TEST(WarpPictures, ShowEachSectorAndTheBytesThatAreUsed) {
  constexpr double kRounding = 1e-4;  // of 32 differences of floats below 1, beside their sum of about 0.1
  const WarpPicture row = picture_of(strided_access(Space::kGlobal, 4, 4, 4));
  EXPECT_EQ(row.caption, "4 sectors, the fewest possible");
  EXPECT_EQ(below_lanes(row, WarpPicture::Ink::kWasted).size(), 4);
  EXPECT_NEAR(used_share(row), 1, kRounding);

  emulator::WarpAccess access = strided_access(Space::kGlobal, 4096, 16, 2);
  access.lanes = 0xFFFF0000;
  const WarpPicture column = picture_of(access);
  EXPECT_EQ(column.caption, "16 sectors where 2 would do");
  EXPECT_NEAR(used_share(column), 4.0 / 32, kRounding);
  const std::vector<WarpPicture::Box> used = below_lanes(column, WarpPicture::Ink::kUsed);
  ASSERT_EQ(used.size(), 16);
  ASSERT_EQ(column.threads.size(), 16);
  for (std::size_t i = 0; i < used.size(); ++i) {
    EXPECT_GT(column.threads[i].from_x, 0.5);
    EXPECT_THAT(column.threads[i].to_x, testing::AllOf(testing::Gt(used[i].left), testing::Lt(used[i].right)));
  }
}

TEST(WarpPictures, StackOnlyDifferentWordsOfOneBank) {
  const auto queued = [](emulator::Word stride, int wavefronts) {
    return below_lanes(picture_of(strided_access(Space::kShared, stride, wavefronts, 1)), WarpPicture::Ink::kQueued)
        .size();
  };
  EXPECT_EQ(queued(128, 32), 31);
  EXPECT_EQ(queued(8, 2), 16);
  const WarpPicture broadcast = picture_of(strided_access(Space::kShared, 0, 1, 1));
  EXPECT_EQ(below_lanes(broadcast, WarpPicture::Ink::kUsed).size(), 1);
  EXPECT_EQ(below_lanes(picture_of(strided_access(Space::kShared, 132, 1, 1)), WarpPicture::Ink::kUsed).size(), 32);
}

TEST(Annotated, AFindingMarksItsLineAndItsOtherPlaces) {
  using enum Remark::Level;
  const Annotations annotations(racy_transpose());
  const std::map<int, AnnotatedLine>& lines = annotations.files.at(0).lines;
  EXPECT_THAT(lines.at(7).remarks, ElementsAre(Field(&Remark::level, kError), Field(&Remark::level, kHint)));
  EXPECT_EQ(lines.at(7).remarks[0].detail, "in transpose, block (0, 0, 0), thread (0, 1, 0); 992 times");
  EXPECT_THAT(lines.at(6).remarks,
              ElementsAre(Field(&Remark::kind, "race at line 7"), Field(&Remark::text, HasSubstr("column"))));
  EXPECT_THAT(lines.at(3).remarks, ElementsAre(Field(&Remark::level, kNote)));
  EXPECT_EQ(lines.at(6).heat, 1);
  EXPECT_DOUBLE_EQ(lines.at(4).heat, 96.0 / (160 + 2048 + 64));
  EXPECT_DOUBLE_EQ(lines.at(4).share + lines.at(6).share + lines.at(7).share, 1);
}

TEST(Annotated, CountersAreThoseOfOneLaunch) {
  Inspection inspection = racy_transpose();
  inspection.results.add(racy_transpose().results);
  EXPECT_THAT(Annotations(inspection).kernels.at(0).counters,
              testing::Contains(testing::AllOf(Field(&CounterFigure::name, "global_load_sectors"),
                                               Field(&CounterFigure::value, "2,048"))));
}

TEST(Annotated, AMessageFindsItsFileOrKeepsItsPlaceAsText) {
  const Annotations annotations(
      {.files = {{"/a\"b/my.cu", "1\n2\n"}, {"/a\"b/in/../tile.h", "1\n"}},
       .compiler_log = "/a?b/my.cu(2): error: a\ntile.h:1: error: b\nle.h:1: error: c\nmy.cu:9: error: d\n"});
  std::vector<std::tuple<std::string, int, int>> places;
  places.reserve(annotations.problems.size());
  for (const Remark& problem : annotations.problems)
    places.emplace_back(problem.place.name, problem.place.file, problem.place.line);
  EXPECT_THAT(places, ElementsAre(std::tuple("line 2", 0, 2), std::tuple("tile.h:1", 1, 1), std::tuple("le.h:1", 0, 0),
                                  std::tuple("line 9", 0, 0)));
}

TEST(Annotated, TheVerdictClaimsNoMoreThanWasChecked) {
  Inspection inspection = racy_transpose();
  const auto verdict = [&] {
    const CheckVerdict said = Annotations(inspection).verdict;
    return said.headline + "; " + said.detail;
  };
  EXPECT_EQ(verdict(), "1 finding; checked 12% of the blocks");
  inspection.results.findings.clear();
  inspection.results.kernels[0].blocks = 1000;
  EXPECT_EQ(verdict(), "No findings; checked <1% of the blocks");
  inspection.results.kernels[0].checked_blocks = 999;
  EXPECT_EQ(verdict(), "No findings; checked 99% of the blocks");
  inspection.results.kernels[0].checked_blocks = 1000;
  EXPECT_EQ(verdict(), "No findings; checked every block");
  inspection.is_checking = true;
  EXPECT_EQ(verdict(), "Checking…; ");
  inspection.is_checking = false;
  inspection.results.kernels[0].checked_blocks = 0;
  EXPECT_THAT(verdict(), testing::StartsWith("Not checked"));
  inspection.compiler_log = "my.cu(1): warning: a\nmy.cu(2): error: b\n";
  EXPECT_EQ(verdict(), "Does not compile; 1 error");
}

}  // namespace
}  // namespace kernelscope
