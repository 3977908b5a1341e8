// The HTML report, as a real browser reads and draws it.
#include "app/report/html.h"

#include <gtest/gtest-spi.h>

#include "app/io/image/picture_file.h"
#include "app/os/toolkit.h"
#include "tests/support/inspections.h"
#include "tests/support/program.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Whatever lies between each `opening` and the next `closing`.
Words each_between(const std::string& text, const std::string& opening, char closing) {
  Words found;
  for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    at += opening.size();
    found.push_back(text.substr(at, text.find(closing, at) - at));
  }
  return found;
}

class HtmlReport : public InEmptyFolder {
 protected:
  void SetUp() override {
    if (!is_installed("chromium")) GTEST_SKIP() << "needs chromium";
  }

  /// The page's elements, as the browser writes them out again. There only a tag starts with "<".
  [[nodiscard]] std::string open(const std::string& page, const Words& flags = {"--dump-dom"}) const {
    write_file(at("report.html"), page);
    // The sandbox does not start as root. The browser may look up no name, so it reaches no network.
    const Ended ended = run_to_end(Words{"HOME=" + folder().string(), "chromium", "--headless", "--no-sandbox",
                                         "--disable-gpu", "--disable-background-networking",
                                         "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
                                         "--enable-logging=stderr", "--user-data-dir=" + at("profile").string()} +
                                   flags + Words{"file://" + at("report.html").string()});
    EXPECT_EQ(ended.status, 0) << ended.err;
    // The browser complains there of a bad attribute, and of whatever the page's policy has refused.
    EXPECT_THAT(ended.err, Not(HasSubstr(":CONSOLE")));
    return ended.out;
  }
};

TEST_F(HtmlReport, HasEveryPartAndEachLinkLeadsToALine) {
  const std::string page = open(html_report(racy_transpose(), "transpose.cu"));
  for (const char* part : {"<b>1 finding</b> checked 12% of the blocks", "reads tile[32], which", "written by thread",
                           "tile is declared here", "put __syncthreads() between", "<dt>Registers</dt><dd><b>18</b>",
                           "<dt>Occupancy</dt><dd><b>67%</b>", "sm_89", "<b>32</b> sectors a request", "bank conflicts",
                           "reads a column", "They are not times", "32 sectors where 4 would do", "--heat:1.000"})
    EXPECT_THAT(page, HasSubstr(part));
  EXPECT_EQ(each_between(page, "<svg ", '>').size(), 5);  // the two wasteful ones are below the hints too
  EXPECT_EQ(each_between(page, "<line ", '>').size(), 5 * 32);
  const Words links = each_between(page, " href=\"", '"');
  EXPECT_THAT(links, testing::IsSupersetOf({"#f1-7", "#f1-6", "#f1-3"}));
  for (const std::string& link : links) EXPECT_THAT(page, HasSubstr(" id=\"" + link.substr(1) + '"'));
}

TEST_F(HtmlReport, UsersTextStaysText) {
  const auto report_with = [](const std::string& text) {
    Inspection inspection = racy_transpose("/course/" + text + ".cu");
    emulator::Finding& finding = inspection.results.findings[0];
    finding.message = finding.kernel = finding.other.text = finding.remedy = inspection.results.kernels[0].name = text;
    finding.allocation = {text, text, 1};
    inspection.files[0].text += "// " + text;
    inspection.files.push_back({"/" + text + ".h", "/* " + text});
    inspection.compiler_log = text + "(1): warning: " + text + "\n   " + text + "\n";
    return html_report(inspection, text, text);
  };
  const std::string page =
      open(report_with("'\"><script>document.write(6*7)<\\script><img src=x.png><!-- &lt; {0} %s \xFF\xC3"));
  const auto tags_of = [](const std::string& markup) { return each_between(markup, "<", '>'); };
  EXPECT_EQ(tags_of(page), tags_of(open(report_with("plain"))));
  EXPECT_THAT(page,
              HasSubstr("<h1>'\"&gt;&lt;script&gt;document.write(6*7)&lt;\\script&gt;&lt;img src=x.png&gt;&lt;!-- "
                        "&amp;lt; {0} %s \uFFFD\uFFFD</h1>"));
}

TEST_F(HtmlReport, OfAProgramThatCrashedIsNoCleanBill) {
  Inspection inspection = racy_transpose();
  inspection.results.findings.clear();
  EXPECT_THAT(open(html_report(inspection, "a", "it crashed")),
              testing::AllOf(HasSubstr("<b>Failed</b>"), HasSubstr("it crashed"), Not(HasSubstr("No findings"))));
}

TEST_F(HtmlReport, ItsPolicyLetsNoScriptRun) {
  const std::string script = "<script>document.write('r' + 'an!')</script>";
  EXPECT_THAT(open(script), HasSubstr("ran!"));
  std::string page;
  EXPECT_NONFATAL_FAILURE(page = open(html_report(racy_transpose(), "a") + script), "Content Security Policy");
  EXPECT_THAT(page, testing::AllOf(HasSubstr("1 finding"), Not(HasSubstr("ran!"))));
}

TEST_F(HtmlReport, IsDrawnLightOrDarkAsTheUserPrefers) {
  const auto pixels_of = [&](const Words& flags, Rgba8 color) {
    static_cast<void>(open(html_report(racy_transpose(), "transpose.cu"),
                           flags + Words{"--window-size=1280,1600", "--screenshot=" + at("page.png").string()}));
    return std::ranges::count(read_picture(at("page.png")).pixels, color);
  };
  // These colors are those of the heat bars, of which the longest is 104 by 19 pixels.
  EXPECT_GT(pixels_of({}, {0xF5, 0x9A, 0x23, 255}), 104 * 19);
  EXPECT_GT(pixels_of({"--blink-settings=preferredColorScheme=0"}, {0xC9, 0x70, 0x1A, 255}), 104 * 19);
}

TEST_F(HtmlReport, OfAHugeFileKeepsWhatMatters) {
  constexpr int kLines = 150'000;
  Inspection inspection = racy_transpose();
  std::vector<emulator::LineProfile>& lines = inspection.results.kernels[0].lines;
  for (int line = 9; line <= kLines; ++line) {
    inspection.files[0].text += "out[" + std::to_string(line) + "] = in[x];\n";
    if (line % 20 == 0) lines.emplace_back(lines[1]).line = line;
  }
  inspection.results.findings[0].line = kLines - 7;
  const std::string markup = html_report(inspection, "huge.cu");
  EXPECT_LT(markup.size(), 4 * kMebibyte);
  EXPECT_THAT(open(markup),
              testing::AllOf(HasSubstr("id=\"f1-149993\""), HasSubstr("id=\"f1-6\""), HasSubstr("lines left out")));
}

}  // namespace
}  // namespace kernelscope
