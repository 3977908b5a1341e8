#include "emulator/report.h"

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace kernelscope::emulator {
namespace {

constexpr const char* kVariable = "KERNELSCOPE_EMULATOR";

}  // namespace

void Request::put_in_environment() const {
  std::ostringstream text;
  text << settings.architecture << ' ' << settings.is_repeatable << ' ' << settings.timeout_seconds << ' '
       << settings.threads << ' ' << prints_findings << ' ' << std::quoted(report_file);
  setenv(kVariable, text.str().c_str(), 1);
}

Request Request::from_environment() {
  Request request;
  if (const char* text = std::getenv(kVariable)) {
    Settings& settings = request.settings;
    std::istringstream(text) >> settings.architecture >> settings.is_repeatable >> settings.timeout_seconds >>
        settings.threads >> request.prints_findings >> std::quoted(request.report_file);
  }
  return request;
}

std::string Report::launch_record(const std::string& kernel) {
  std::ostringstream text;
  text << "launch " << std::quoted(kernel) << '\n';
  return text.str();
}

std::string Report::finding_record(const Finding& finding) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "finding " << static_cast<int>(finding.kind) << ' ' << std::quoted(finding.message) << ' '
       << std::quoted(finding.kernel) << ' ' << std::quoted(finding.file) << ' ' << finding.line;
  for (std::size_t axis = 0; axis < 3; ++axis) text << ' ' << finding.block.at(axis) << ' ' << finding.thread.at(axis);
  text << '\n';
  return text.str();
}

std::string Report::unsupported_record(const std::string& why) {
  std::ostringstream text;
  text << "unsupported " << std::quoted(why) << '\n';
  return text.str();
}

Report Report::read(std::string_view records) {
  Report report;
  std::istringstream text{std::string(records)};
  for (std::string type, name; text >> type;) {
    if (type == "launch" && text >> std::quoted(name)) {
      const auto known = std::ranges::find(report.kernels, name, &Launches::kernel);
      ++(known != report.kernels.end() ? *known : report.kernels.emplace_back(Launches{name})).count;
    } else if (type == "unsupported" && text >> std::quoted(name)) {
      report.unsupported = name;
    } else {
      Finding finding;
      unsigned kind = 0;
      text >> kind >> std::quoted(finding.message) >> std::quoted(finding.kernel) >> std::quoted(finding.file) >>
          finding.line;
      for (std::size_t axis = 0; axis < 3; ++axis) text >> finding.block.at(axis) >> finding.thread.at(axis);
      if (!text || type != "finding" || kind > static_cast<unsigned>(Finding::Kind::kBadLaunch)) break;
      finding.kind = static_cast<Finding::Kind>(kind);
      const auto same =
          std::ranges::find_if(report.findings, [&](const Finding& other) { return finding.is_repeat_of(other); });
      if (same != report.findings.end()) {
        ++same->count;
      } else {
        report.findings.push_back(finding);
      }
    }
  }
  return report;
}

}  // namespace kernelscope::emulator
