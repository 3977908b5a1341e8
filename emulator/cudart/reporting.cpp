// Appends records to the report file, and prints findings.
#include "emulator/cudart/reporting.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "emulator/cudart/memory.h"

namespace kernelscope::emulator::cudart {
namespace {

constexpr int kUnsupportedStatus = 3;
/// A program may launch a million times, so later launches are summed for a while before they are written.
constexpr int kPromptRecords = 1000;
constexpr std::chrono::milliseconds kRecordInterval{100};

struct Reporter {
  Request request = Request::from_environment();
  int file = request.report_file.empty()
                 ? -1
                 : open(request.report_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  Results known;  // only findings
  Report unwritten;
  int records = 0;
  std::chrono::steady_clock::time_point written_at;
};

Reporter& reporter() {
  static Reporter& one = *new Reporter;  // never destroyed, since exit handlers may call CUDA
  return one;
}

void write_record() {
  Reporter& it = reporter();
  const std::string text = it.file >= 0 ? it.unwritten.record() : "";
  it.unwritten = {};
  ++it.records;
  it.written_at = std::chrono::steady_clock::now();
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = write(it.file, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

/// It runs after the program's own exit handlers.
[[gnu::destructor]] void finish_report() {
  if (reporter().records >= kPromptRecords) write_record();
  // With nobody to read a report, only the status can tell of a race.
  if (reporter().file >= 0 || reporter().known.findings.empty()) return;
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

void print(const std::string& text) {
  if (reporter().file >= 0) return;
  std::fflush(stdout);  // so that the line comes after what the program has printed so far
  std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace

const Request& request() { return reporter().request; }

Callers program_callers() {
  // The first object that is loaded is the program.
  static const std::pair<Word, Word> range = [] {
    std::pair<Word, Word> found;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* result) {
          Word size = 0;
          for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
            size = std::max<Word>(size, segment.p_vaddr + segment.p_memsz);
          *static_cast<std::pair<Word, Word>*>(result) = {object->dlpi_addr, size};
          return 1;
        },
        &found);
    return found;
  }();
  std::array<void*, 32> frames{};
  Callers callers;
  for (void* frame : std::span(frames.data(), reporter().file >= 0 ? backtrace(frames.data(), frames.size()) : 0)) {
    // A return address is that of the instruction after the call, which may belong to the next line.
    if (address_of(frame) - range.first < range.second) callers.push_back(address_of(frame) - range.first - 1);
  }
  return callers;
}

void report(Results results) {
  Reporter& it = reporter();
  bool is_urgent = it.records < kPromptRecords || std::chrono::steady_clock::now() - it.written_at > kRecordInterval;
  for (Finding& finding : results.findings) {
    // In a kernel that is all a library's, the user's line is the one that has launched it.
    if (!finding.has_thread() || ptx::is_library_header(finding.file)) finding.callers = program_callers();
    if (const Callers* callers = allocation_callers(finding.array))
      finding.allocation = {.text = "allocated here", .callers = *callers};
    if (!it.known.add(finding)) continue;
    is_urgent = true;  // so that a crash loses no finding
    print(finding.text());
  }
  it.unwritten.results.add(results);
  if (is_urgent) write_record();
}

void end_as_unsupported(const std::string& why) {
  reporter().unwritten.unsupported = why;
  write_record();
  print("kernelscope: " + why);
  std::fflush(nullptr);
  _exit(kUnsupportedStatus);
}

}  // namespace kernelscope::emulator::cudart
