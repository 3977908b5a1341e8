#include "app/report/html.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "app/core/embedded.h"
#include "app/os/text.h"
#include "app/report/html_parts.h"

namespace kernelscope {
namespace html {
namespace {

constexpr std::string_view kGlossary = R"(<footer>
<p>A <b>request</b> is one load or store by a warp, whose 32 threads are its <b>lanes</b>.</p>
<p>Global memory moves whole <b>sectors</b> of 32 bytes, however few of those a warp wants.</p>
<p>Shared memory has 32 <b>banks</b>. In one pass, or <b>wavefront</b>, each bank gives one word of 4 bytes.</p>
<p>A line's <b>cost</b> adds up its sectors, its wavefronts and a quarter of its instructions. It ranks lines, and is no time.</p>
</footer>
)";

std::string head_of(std::string_view title) {
  // Escaping keeps users' text from becoming markup. Should that ever fail, the policy still lets nothing run or load.
  return fmt::format(R"(<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{} - kernelscope</title>
<style>
{}</style>
)",
                     title, embedded_file("report.css"));
}

std::string banner_of(const CheckVerdict& verdict, std::string_view title) {
  constexpr std::array kClasses{"note", "note", "clean", "error", "error"};  // by state
  return fmt::format(R"(<header class=banner><div><p class=brand>kernel<b>scope</b></p><h1>{}</h1></div>)"
                     R"(<p id=verdict class={}><b>{}</b> {}</p></header>)",
                     title, kClasses.at(static_cast<std::size_t>(verdict.state)), escaped(verdict.headline),
                     escaped(verdict.detail));
}

std::string problems_of(const Annotations& annotations, std::string_view log) {
  constexpr std::size_t kMaxLogBytes = 100'000;
  if (annotations.problems.empty() && trimmed(log).empty()) return "";
  std::string markup = "<section id=findings><h2>What is wrong</h2>\n";
  for (const Remark& problem : annotations.problems) {
    const auto& [name, file, line] = problem.place;
    markup +=
        remark_box(problem, /*is_at_its_line=*/false, line != 0 ? colored(annotations.files.at(file).text, line) : "");
  }
  if (annotations.problems_left_out > 0) markup += fmt::format("<p>And {} more.</p>", annotations.problems_left_out);
  if (!trimmed(log).empty()) {
    markup += fmt::format("<details class=log{}><summary>The compiler's log</summary><pre>{}</pre></details>",
                          annotations.problems.empty() ? " open" : "", escaped(legible(log, kMaxLogBytes)));
  }
  return markup + "</section>\n";
}

/// The pictures of the wasteful requests on the lines that a kernel's hints are about.
std::string pictures_for(const KernelSummary& kernel, const Annotations& annotations) {
  std::string markup;
  std::set<std::string> places;
  for (const Remark& hint : kernel.hints) {
    if (hint.place.line == 0 || !places.insert(hint.place.name).second) continue;
    for (const emulator::WarpAccess& access :
         annotations.files.at(hint.place.file).lines.at(hint.place.line).profile.accesses) {
      WarpPicture picture = picture_of(access);
      picture.title += " at " + hint.place.name;
      if (picture.is_wasteful) markup += svg_of(picture);
    }
  }
  return "<div class=warps>" + markup + "</div>";
}

std::string kernels_of(const Annotations& annotations) {
  if (annotations.kernels.empty()) return "";
  std::string markup = fmt::format("<section id=kernels><h2>Kernels</h2><p class=aside>{}</p>\n", kCountsAreNoTimes);
  for (const KernelSummary& kernel : annotations.kernels) {
    markup += fmt::format("<article class=kernel><h3>{}</h3>{}", escaped(kernel.name), figure_list(kernel.figures));
    for (const Remark& hint : kernel.hints) markup += remark_box(hint, /*is_at_its_line=*/false);
    markup += fmt::format("{}<details class=raw><summary>{}</summary>{}</details></article>\n",
                          pictures_for(kernel, annotations), kCountersOfALaunch, figure_list(kernel.counters));
  }
  return markup + "</section>\n";
}

std::string source_of(const Annotations& annotations) {
  std::string markup = "<section id=source><h2>Source</h2>";
  const bool has_counters = !annotations.kernels.empty();
  if (has_counters)
    markup += "<p class=aside>Click a line that has a cost for its counters, and for one warp's addresses.</p>\n";
  for (int index = 0; const AnnotatedFile& file : annotations.files) {
    const std::string whole = listing(file, index);
    markup += index++ == 0 || !file.lines.empty()
                  ? whole
                  : fmt::format("<details class=log><summary>{}</summary>{}</details>", escaped(file.name), whole);
  }
  return markup + "</section>\n" + std::string(has_counters ? kGlossary : "");
}

}  // namespace
}  // namespace html

std::string html_report(const Inspection& inspection, std::string_view title, std::string_view failure) {
  Annotations annotations(inspection);
  if (!failure.empty() && annotations.verdict.state != CheckVerdict::State::kCompileErrors) {
    annotations.problems.insert(annotations.problems.begin(), {.kind = "failed", .text = legible(failure)});
    if (inspection.results.findings.empty())
      annotations.verdict = {CheckVerdict::State::kFindings, "Failed", "with no finding in a kernel"};
  }
  const std::string heading = html::escaped(legible(title));
  return fmt::format("{}<main>{}\n{}{}{}</main></html>\n", html::head_of(heading),
                     html::banner_of(annotations.verdict, heading),
                     html::problems_of(annotations, inspection.compiler_log), html::kernels_of(annotations),
                     html::source_of(annotations));
}

}  // namespace kernelscope
