#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/report/html_parts.h"

namespace kernelscope::html {
namespace {

// A browser is slow to open a page with more than these.
constexpr int kMaxLinesShown = 3000;
constexpr std::size_t kMaxLinesUnfolded = 300;

constexpr int kLinesOfContext = 4;
constexpr int kLeadingLinesShown = 40;

/// Of loads and stores, the one that is further from its ideal.
std::string traffic_cell(const emulator::Traffic& loads, const emulator::Traffic& stores, const char* transaction) {
  const bool are_stores_worse =
      loads.requests == 0 || stores.transactions + loads.ideal > loads.transactions + stores.ideal;
  const emulator::Traffic& traffic = are_stores_worse ? stores : loads;
  if (traffic.requests == 0) return "<span></span>";
  const CounterFigure figure = traffic_figure("", traffic, transaction);
  return fmt::format("<span{}>{}</span>", figure.is_poor ? " class=poor" : "", figure.value);
}

std::string counter_cells(const AnnotatedLine& line) {
  const emulator::Counters& counters = line.profile.counters;
  return fmt::format(R"({}{}<span>{}</span><span class=heat style="--heat:{:.3f}">{}</span>)",
                     traffic_cell(counters.global_load, counters.global_store, "sector"),
                     traffic_cell(counters.shared_load, counters.shared_store, "wavefront"),
                     lanes_figure(counters).value, line.heat, escaped(percent_of(line.share)));
}

std::string unfolded(const AnnotatedLine& line) {
  std::string markup = "<div class=counters>" + figure_list(figures_of(line.profile.counters)) + "<div class=warps>";
  for (const emulator::WarpAccess& access : line.profile.accesses) markup += svg_of(picture_of(access));
  return markup + "</div></div>";
}

std::string line_markup(const AnnotatedFile& file, int index, int number, bool can_unfold) {
  const AnnotatedLine nothing_known;
  const auto found = file.lines.find(number);
  const AnnotatedLine& line = found != file.lines.end() ? found->second : nothing_known;
  const bool has_error = !line.remarks.empty() && line.remarks.front().level == Remark::Level::kError;
  const std::string row =
      fmt::format(R"(class="row{}" id={}><u>{}</u>{}{})", has_error ? " wrong" : "", anchor_of(index, number), number,
                  colored(file.text, number), line.share > 0 ? counter_cells(line) : "");
  std::string markup = can_unfold && line.share > 0
                           ? fmt::format("<details><summary {}</summary>{}</details>\n", row, unfolded(line))
                           : fmt::format("<div {}</div>\n", row);
  for (const Remark& remark : line.remarks) markup += remark_box(remark, /*is_at_its_line=*/true);
  return markup;
}

/// Those with remarks, and the costliest of the others.
std::set<int> lines_that_matter(const AnnotatedFile& file) {
  std::set<int> chosen;
  std::vector<std::pair<double, int>> by_cost;
  for (const auto& [number, line] : file.lines) {
    if (!line.remarks.empty()) chosen.insert(number);
    by_cost.emplace_back(-line.share, number);
  }
  std::ranges::sort(by_cost);
  by_cost.resize(std::min(by_cost.size(), kMaxLinesUnfolded));
  for (const auto& [cost, number] : by_cost) chosen.insert(number);
  return chosen;
}

}  // namespace

std::string listing(const AnnotatedFile& file, int index) {
  const std::set<int> chosen = lines_that_matter(file);
  const int count = file.text.line_count();
  const auto is_shown = [&](int number) {
    const auto near = chosen.lower_bound(number - kLinesOfContext);
    return count <= kMaxLinesShown || number <= kLeadingLinesShown ||
           (near != chosen.end() && *near <= number + kLinesOfContext);
  };
  const bool has_counters = std::ranges::any_of(file.lines, [](const auto& each) { return each.second.share > 0; });
  std::string markup = fmt::format(
      R"(<section class="file{}"><header class=row><u></u><h3>{}</h3>{}</header>)", has_counters ? " counted" : "",
      escaped(file.name),
      has_counters ? R"(<span title="Sectors of global memory for each request">Sectors</span>)"
                     R"(<span title="Wavefronts of shared memory for each request">Wavefronts</span>)"
                     R"(<span title="Active lanes of a warp's 32">Lanes</span>)"
                     R"(<span title="The line's share of all instructions, sectors and wavefronts">Cost</span>)"
                   : "");
  for (int number = 1; number <= count;) {
    const int first = number;
    while (number <= count && !is_shown(number)) ++number;
    if (number > first) {
      markup += fmt::format("<p class=gap>{} left out</p>\n", count_of(number - first, "line"));
    } else {
      markup += line_markup(file, index, number, chosen.contains(number));
      ++number;
    }
  }
  return markup + "</section>\n";
}

}  // namespace kernelscope::html
