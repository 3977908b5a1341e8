#include "app/report/text.h"

#include <fmt/format.h>
#include <unistd.h>

#include "app/core/units.h"
#include "app/os/subprocess.h"
#include "app/os/text.h"
#include "app/report/figures.h"
#include "app/report/sources.h"
#include "app/report/syntax.h"
#include "app/report/table.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxFindingsPrinted = 20;
constexpr std::size_t kMaxKernelsPrinted = 8;
constexpr std::size_t kMaxQuotedLineLength = 160;

/// The ANSI escape codes for foreground colors.
enum class AnsiColor : std::uint8_t { kDefault = 39, kRed = 31, kGreen = 32, kYellow = 33, kCyan = 36 };

class TerminalText {
 public:
  TerminalText(const Inspection& inspection, Coloring coloring) : inspection_(&inspection), coloring_(coloring) {}

  [[nodiscard]] std::string bold(AnsiColor color, std::string_view text) const {
    if (coloring_ == Coloring::kPlain) return legible_line(text);
    return fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(color), legible_line(text));
  }

  [[nodiscard]] std::string finding(const emulator::Finding& finding) const {
    std::string text = place(finding.file, finding.line) +
                       bold(AnsiColor::kRed, std::string(finding.kind_name()) + ":") + " " +
                       bold(AnsiColor::kDefault, finding.message) + "\n" + quotation(finding.file, finding.line);
    const std::string context = finding_context(finding, legible_line(finding.kernel, kMaxQuotedLineLength));
    if (!context.empty()) text += "  " + context + "\n";
    text += note(finding.other);
    if (finding.allocation.line > 0) text += note(finding.allocation);
    if (!finding.remedy.empty())
      text += "  " + bold(AnsiColor::kGreen, "remedy:") + " " + legible_line(finding.remedy) + "\n";
    return text + "\n";
  }

  /// Advice about a line that the user cannot change is left out.
  [[nodiscard]] std::string hints(const emulator::KernelProfile& kernel) const {
    std::string text;
    for (const emulator::Hint& hint : kernel.hints()) {
      const SourceFile* file = find_source(*inspection_, hint.file);
      if (hint.line > 0 ? file == nullptr : !is_users_kernel(kernel)) continue;
      const bool is_elsewhere = file != nullptr && inspection_->files.size() > 1;
      text +=
          "  " + bold(AnsiColor::kYellow, "hint:") + " " +
          legible_line(is_elsewhere ? fmt::format("in {}, {}", file->path.filename().string(), hint.text) : hint.text) +
          "\n";
    }
    return text;
  }

  [[nodiscard]] bool is_users_kernel(const emulator::KernelProfile& kernel) const {
    return std::ranges::any_of(kernel.lines, [this](const emulator::LineProfile& line) {
      return find_source(*inspection_, line.file) != nullptr;
    });
  }

 private:
  [[nodiscard]] std::string place(const std::string& file, int line) const {
    return file.empty() ? "" : bold(AnsiColor::kDefault, fmt::format("{}:{}:", file, line)) + " ";
  }

  [[nodiscard]] std::string quotation(const std::string& file, int line) const {
    const std::optional<std::string_view> code = source_line(*inspection_, file, line);
    return code ? fmt::format("{:>6} | {}\n", line, legible_line(trimmed(*code), kMaxQuotedLineLength)) : "";
  }

  [[nodiscard]] std::string note(const emulator::Finding::Note& note) const {
    if (note.text.empty()) return "";
    return (note.file.empty() ? "  " : place(note.file, note.line)) + bold(AnsiColor::kCyan, "note:") + " " +
           legible_line(note.text) + "\n" + quotation(note.file, note.line);
  }

  const Inspection* inspection_;
  Coloring coloring_;
};

}  // namespace

Coloring coloring_of_stderr() {
  const bool is_wanted = environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
  return is_wanted && isatty(STDERR_FILENO) != 0 ? Coloring::kColored : Coloring::kPlain;
}

std::string findings_text(const Inspection& inspection, Coloring coloring) {
  const std::vector<emulator::Finding>& findings = inspection.results.findings;
  const TerminalText writer(inspection, coloring);
  std::string text;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    // The finding that has stopped the kernel comes last, and explains the most.
    if (i < kMaxFindingsPrinted || (i + 1 == findings.size() && findings[i].stops_kernel())) {
      text += writer.finding(findings[i]);
    } else {
      ++left_out;
    }
  }
  return left_out == 0 ? text : text + fmt::format("and {}; --json lists all\n\n", count_of(left_out, "more finding"));
}

std::string kernels_text(const Inspection& inspection, Coloring coloring) {
  const TerminalText writer(inspection, coloring);
  std::vector<const emulator::KernelProfile*> kernels;
  for (const emulator::KernelProfile& kernel : inspection.results.kernels) {
    if (!kernel.lines.empty()) kernels.push_back(&kernel);
  }
  if (kernels.empty()) return "";
  const std::size_t left_out = kernels.size() - std::min(kernels.size(), kMaxKernelsPrinted);
  if (left_out > 0) {
    std::ranges::stable_sort(kernels, std::greater(), [&](const emulator::KernelProfile* kernel) {
      return std::pair(writer.is_users_kernel(*kernel), kernel->counters().cost());
    });
    kernels.resize(kMaxKernelsPrinted);
  }

  TextTable table{joined({"kernel", "launches"}, counter_heading())};
  for (const emulator::KernelProfile* kernel : kernels) {
    table.rows.push_back(
        joined({short_kernel_name(kernel->name), format_whole(static_cast<std::int64_t>(kernel->launches))},
               counter_row(*kernel)));
  }
  const std::vector<std::string> lines = table.lines();
  std::string text = writer.bold(AnsiColor::kDefault, lines[0]) + "\n";
  for (std::size_t i = 0; i < kernels.size(); ++i) text += lines[i + 1] + "\n" + writer.hints(*kernels[i]);
  if (left_out > 0) text += fmt::format("and {}; --json lists all\n", count_of(left_out, "more kernel"));
  return text + counter_legend(inspection.architecture, inspection.results.checked_share());
}

std::string printed_text(std::string_view printed, std::size_t max_lines) {
  std::string text;
  for (std::size_t i = 0; i < max_lines && !printed.empty(); ++i) {
    std::string_view line = take_until(printed, "\n");
    if (line.ends_with('\r')) line.remove_suffix(1);
    text += legible_line(line) + "\n";
  }
  if (printed.empty()) return text;
  return text + fmt::format("({})\n", count_of(std::count(printed.begin(), printed.end() - 1, '\n') + 1, "more line"));
}

}  // namespace kernelscope
