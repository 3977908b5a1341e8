#include "app/report/annotations.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/os/source_watch.h"
#include "app/report/diagnostics.h"

namespace kernelscope {
namespace {

using Level = Remark::Level;

/// Finds the file that a compiler means by a name.
class PlaceFinder {
 public:
  explicit PlaceFinder(const std::vector<AnnotatedFile>& files) : files_(&files) {}

  SourcePlace operator()(const std::string& file, int line) {
    if (file.empty() || line <= 0) return {};
    const auto [known, is_new] = indices_.try_emplace(file);
    if (is_new) known->second = index_of(file);
    const int index = known->second;
    const std::string name = index == 0 ? "line " : legible(std::filesystem::path(file).filename().string()) + ":";
    const bool is_shown = index >= 0 && line <= files_->at(index).text.line_count();
    return {name + std::to_string(line), std::max(index, 0), is_shown ? line : 0};
  }

 private:
  /// -1 if there is none. A name may be whole or only the end of a path, and is spelled as in a #line directive.
  [[nodiscard]] int index_of(const std::filesystem::path& name) const {
    const auto spelled = [](const std::filesystem::path& path) {
      const std::string directive = line_directive(path.lexically_normal());
      return directive.substr(directive.find('"') + 1);
    };
    for (const bool match_suffix : {false, true}) {
      const auto found = std::ranges::find_if(*files_, [&](const AnnotatedFile& file) {
        return match_suffix ? spelled(file.path).ends_with("/" + spelled(name)) : spelled(file.path) == spelled(name);
      });
      if (found != files_->end()) return static_cast<int>(found - files_->begin());
    }
    return -1;
  }

  const std::vector<AnnotatedFile>* files_;
  std::map<std::string, int> indices_;
};

Remark remark_on(const Diagnostic& diagnostic, PlaceFinder& place_of) {
  return {diagnostic.is_error ? Level::kError : Level::kWarning, diagnostic.is_error ? "error" : "warning",
          legible(diagnostic.message), place_of(diagnostic.file, diagnostic.line), legible(diagnostic.detail)};
}

Remark remark_on(const emulator::Finding& finding, PlaceFinder& place_of) {
  Remark remark{Level::kError, finding.kind_name(), legible(finding.message), place_of(finding.file, finding.line)};
  remark.detail = finding_context(finding, legible(finding.kernel));
  for (const emulator::Finding::Note& note : {finding.other, finding.allocation}) {
    if (!note.text.empty()) remark.links.push_back({place_of(note.file, note.line), legible(note.text)});
  }
  remark.remedy = legible(finding.remedy);
  return remark;
}

Remark remark_on(const emulator::Hint& hint, PlaceFinder& place_of) {
  // A hint starts with its line, which a remark shows apart from its text.
  const std::string opening = fmt::format("line {} ", hint.line);
  const std::string text = hint.text.substr(hint.text.starts_with(opening) && !hint.file.empty() ? opening.size() : 0);
  return {Level::kHint, "hint", legible(text), place_of(hint.file, hint.line)};
}

CheckVerdict verdict_on(const Inspection& inspection, std::size_t compile_errors) {
  using enum CheckVerdict::State;
  if (compile_errors > 0) return {kCompileErrors, "Does not compile", count_of(compile_errors, "error")};
  const double share = inspection.results.checked_share();
  std::string coverage = share < 1 ? "checked " + percent_of(share) + " of the blocks" : "checked every block";
  if (share == 0) coverage.clear();
  if (const std::size_t count = inspection.results.findings.size(); count > 0)
    return {kFindings, count_of(count, "finding"), inspection.is_checking ? "still checking…" : coverage};
  if (inspection.is_checking) return {kChecking, "Checking…"};
  if (share > 0) return {kClean, "No findings", coverage};
  return {kUnchecked, "Not checked", "no kernel has run with the checks on"};
}

void attach_remark(const Remark& remark, std::vector<AnnotatedFile>& files) {
  if (remark.place.line == 0) return;
  std::vector<Remark>& remarks = files.at(remark.place.file).lines[remark.place.line].remarks;
  remarks.insert(std::ranges::upper_bound(remarks, remark.level, {}, &Remark::level), remark);
}

void attach_problem(const Remark& problem, std::vector<AnnotatedFile>& files) {
  attach_remark(problem, files);
  for (const Remark::Link& link : problem.links) {
    if (link.place.name == problem.place.name) continue;
    attach_remark(
        {.level = Level::kNote,
         .kind = fmt::format("{}{}{}", problem.kind, problem.place.name.empty() ? "" : " at ", problem.place.name),
         .text = link.text,
         .place = link.place},
        files);
  }
}

void attach_counters(const emulator::Results& results, PlaceFinder& place_of, std::vector<AnnotatedFile>& files) {
  // Kernels may share a function. Under one name, their lines are added up.
  emulator::Results together;
  for (const emulator::KernelProfile& kernel : results.kernels)
    together.add(emulator::KernelProfile{.name = "", .lines = kernel.lines});
  if (together.kernels.empty()) return;
  const emulator::KernelProfile& all = together.kernels.front();
  const double total = all.counters().cost();
  double max_cost = 0;
  for (const emulator::LineProfile& line : all.lines) {
    if (place_of(line.file, line.line).line != 0) max_cost = std::max(max_cost, line.counters.cost());
  }
  for (const emulator::LineProfile& line : all.lines) {
    const SourcePlace place = place_of(line.file, line.line);
    if (place.line == 0 || line.counters.cost() == 0) continue;
    AnnotatedLine& annotated = files.at(place.file).lines[place.line];
    annotated.profile = line;
    annotated.share = line.counters.cost() / total;
    annotated.heat = line.counters.cost() / max_cost;
  }
}

}  // namespace

Annotations::Annotations(const Inspection& inspection) {
  for (const SourceFile& file : inspection.files)
    files.push_back({file.path, legible(file.path.filename().string()), SourceText(file.text)});
  PlaceFinder place_of(files);

  const std::vector<Diagnostic> diagnostics = parse_compiler_log(inspection.compiler_log);
  for (const Diagnostic& diagnostic : diagnostics) problems.push_back(remark_on(diagnostic, place_of));
  for (const emulator::Finding& finding : inspection.results.findings) problems.push_back(remark_on(finding, place_of));
  std::ranges::stable_sort(problems, {}, &Remark::level);
  problems_left_out = problems.size() - std::min(problems.size(), kMaxProblems);
  problems.resize(problems.size() - problems_left_out);
  for (const Remark& problem : problems) attach_problem(problem, files);
  verdict = verdict_on(inspection, std::ranges::count(diagnostics, true, &Diagnostic::is_error));

  attach_counters(inspection.results, place_of, files);
  for (const emulator::KernelProfile& kernel : inspection.results.kernels) {
    kernels.push_back(
        {legible(kernel.name), figures_of(kernel, inspection.architecture), counters_of_a_launch(kernel)});
    for (const emulator::Hint& hint : kernel.hints()) {
      kernels.back().hints.push_back(remark_on(hint, place_of));
      // The instances of a template often get the same hint.
      const Remark& remark = kernels.back().hints.back();
      if (remark.place.line != 0 && std::ranges::count(files.at(remark.place.file).lines[remark.place.line].remarks,
                                                       remark.text, &Remark::text) == 0)
        attach_remark(remark, files);
    }
  }
}

}  // namespace kernelscope
