#include "app/report/outcome.h"

#include <fmt/format.h>

#include "app/core/console.h"
#include "app/report/diagnostics.h"
#include "app/report/syntax.h"

namespace kernelscope {

const char* Outcome::result_name() const {
  constexpr std::array kNames{"passed",  "findings",      "failed",  "crashed",
                              "stopped", "compile-error", "refused", "unsupported"};
  return kNames.at(static_cast<std::size_t>(result));
}

ExitStatus Outcome::exit_status() const {
  if (result == Result::kPassed) return kSuccess;
  if (result == Result::kCompileError || result == Result::kRefused) return kBadInput;
  return result == Result::kUnsupported ? kUnavailable : kFailed;
}

std::string Outcome::summary() const {
  constexpr std::size_t kMaxNamed = 2;
  const auto at_line = [](int line) { return line > 0 ? fmt::format(" at line {}", line) : ""; };
  if (result == Result::kCompileError) {
    for (const Diagnostic& each : parse_compiler_log(inspection.compiler_log)) {
      if (each.is_error) return fmt::format("error{}: {}", at_line(each.line), each.message);
    }
  }
  const std::vector<emulator::Finding>& findings = inspection.results.findings;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(findings.size(), kMaxNamed); ++i)
    parts.push_back(findings[i].kind_name() + at_line(findings[i].line));
  if (findings.size() > kMaxNamed) parts.push_back(fmt::format("{} more", findings.size() - kMaxNamed));
  if (!message.empty()) parts.push_back(message);
  return fmt::format("{}", fmt::join(parts, "; "));
}

void Outcome::announce(const std::string& label) const {
  say(legible(label + ": " + (result == Result::kPassed ? result_name() : summary())));
}

ExitStatus common_status(std::span<const Outcome> outcomes) {
  const ExitStatus first = outcomes.front().exit_status();
  return std::ranges::count(outcomes, first, &Outcome::exit_status) == std::ssize(outcomes) ? first : kFailed;
}

}  // namespace kernelscope
