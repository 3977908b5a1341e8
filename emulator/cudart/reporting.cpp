// Appends records to the report file, and prints findings.
#include "emulator/cudart/reporting.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace kernelscope::emulator::cudart {
namespace {

constexpr int kUnsupportedStatus = 3;

struct Reporter {
  Request request = Request::from_environment();
  int file = request.report_file.empty()
                 ? -1
                 : open(request.report_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  std::vector<Finding> printed;
};

Reporter& reporter() {
  static Reporter& one = *new Reporter;  // never destroyed, since exit handlers may call CUDA
  return one;
}

/// Nothing is buffered, so a crash loses no record.
void append(std::string_view record) {
  while (reporter().file >= 0 && !record.empty()) {
    const ssize_t written = write(reporter().file, record.data(), record.size());
    if (written < 0 && errno != EINTR) return;
    record.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void print(const std::string& text) {
  std::fflush(stdout);  // so that the line comes after what the program has printed so far
  std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace

const Request& request() { return reporter().request; }

void report_launch(const std::string& kernel) {
  if (reporter().file >= 0) append(Report{{.kernels = {{.name = kernel, .launches = 1}}}}.record());
}

void report_finding(const Finding& finding) {
  append(Report{{.findings = {finding}}}.record());
  std::vector<Finding>& printed = reporter().printed;
  const auto is_repeated = [&](const Finding& earlier) { return finding.is_repeat_of(earlier); };
  if (reporter().file >= 0 || std::ranges::any_of(printed, is_repeated)) return;
  printed.push_back(finding);
  print(finding.text());
}

void end_as_unsupported(const std::string& why) {
  append(Report{.unsupported = why}.record());
  if (reporter().file < 0) print("kernelscope: " + why);
  std::fflush(nullptr);
  _exit(kUnsupportedStatus);
}

}  // namespace kernelscope::emulator::cudart
