#include "app/check/host_lines.h"

#include <fmt/core.h>

#include <map>

#include "app/os/text.h"
#include "app/report/sources.h"

namespace kernelscope::check {
namespace {

using emulator::Finding;

constexpr std::string_view kIdentifierCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

struct CallFrame {
  std::string function;
  std::string file;
  int line = 0;
};

/// For each address, the calls that were inlined there, innermost first.
using CallFrames = std::map<std::uint64_t, std::vector<CallFrame>>;

/// "void image::blur<3>(float*)" gives "blur".
std::string_view unqualified(std::string_view function) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  const std::string_view head = function.substr(0, function.find('<'));
  if (const std::size_t at = head.rfind(kAnonymous); at != std::string_view::npos && head.find('(') >= at)
    function.remove_prefix(at + kAnonymous.size());
  function = function.substr(0, function.find_first_of("<("));
  return function.substr(function.find_last_not_of(kIdentifierCharacters) + 1);
}

/// addr2line prints each address, and then two lines for each frame: the function, and FILE:LINE.
void read_frames(std::string_view text, CallFrames& frames) {
  auto next = frames.begin();
  std::vector<CallFrame>* current = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_until(text, "\n");
    if (line.starts_with("0x") && next != frames.end()) {
      current = &(next++)->second;
    } else if (current != nullptr) {
      std::string_view place = take_until(text, "\n");
      place = place.substr(0, place.rfind(" (discriminator "));
      const std::size_t colon = place.rfind(':');
      current->push_back({std::string(line), std::string(place.substr(0, colon)),
                          number_from<int>(place.substr(colon + 1)).value_or(0)});
    }
  }
}

CallFrames frames_of(const std::vector<Finding>& findings, const std::filesystem::path& program) {
  CallFrames frames;
  for (const Finding& finding : findings) {
    for (const emulator::Callers* callers : {&finding.callers, &finding.other.callers, &finding.allocation.callers}) {
      for (const std::uint64_t address : *callers) frames.try_emplace(address);
    }
  }
  if (frames.empty()) return frames;
  std::string addresses;
  for (const auto& [address, unknown] : frames) addresses += fmt::format("{:#x}\n", address);
  try {
    // The findings are still printed after Ctrl-C, so addr2line gets its own process group, out of that signal's reach.
    Subprocess tool({"addr2line", "--addresses", "--functions", "--demangle", "--inlines", "--exe", program},
                    Subprocess::Output::kKept, Subprocess::Group::kItsOwn);
    if (tool.feed(std::as_bytes(std::span(addresses))) && tool.wait() == 0) read_frames(tool.out(), frames);
  } catch (const Unavailable&) {
    return frames;  // a finding with no line is better than none
  }
  return frames;
}

class Locator {
 public:
  Locator(const std::vector<Finding>& findings, const CachedProgram& program)
      : frames_(frames_of(findings, program.file)), program_(&program) {}

  [[nodiscard]] std::string real_path(const std::string& file) const {
    return std::filesystem::path(with_real_folders(file, program_->folder_links)).lexically_normal();
  }

  /// `place` is a finding or a note. A launch goes through a host function that nvcc makes, which has the kernel's name
  /// and line. That frame is skipped, since the mistake is in its caller.
  void locate(auto& place, std::string_view launched = "") const {
    place.file = real_path(place.file);
    for (const std::uint64_t address : place.callers) {
      for (const CallFrame& frame : frames_.at(address)) {
        const std::string file = real_path(frame.file);
        if (frame.line == 0 || !is_users_file(file)) continue;
        if (!launched.empty() && unqualified(frame.function) == unqualified(std::exchange(launched, ""))) continue;
        place.file = file;
        place.line = frame.line;
        return;
      }
    }
  }

 private:
  CallFrames frames_;
  const CachedProgram* program_;
};

void name_array(Finding& finding, const Inspection& inspection) {
  const Finding::Note& allocation = finding.allocation;
  const std::size_t at = finding.message.find(emulator::kUnnamedArray);
  if (allocation.line == 0 || at == std::string::npos) return;
  const std::string where =
      allocation.file == finding.file
          ? fmt::format("line {}", allocation.line)
          : fmt::format("{}:{}", std::filesystem::path(allocation.file).filename().string(), allocation.line);
  const std::string name = allocated_name(source_line(inspection, allocation.file, allocation.line).value_or(""));
  finding.message.replace(
      at, emulator::kUnnamedArray.size(),
      name.empty() ? "the array allocated at " + where : fmt::format("'{}' (allocated at {})", name, where));
}

}  // namespace

std::string allocated_name(std::string_view line) {
  line = line.substr(0, line.find("//"));
  std::vector<std::string_view> calls;
  for (const std::string_view function : {"cudaMalloc", "cudaHostAlloc"}) {
    for (std::size_t at = 0; (at = line.find(function, at)) != std::string_view::npos; at += function.size()) {
      const bool is_in_string = std::ranges::count(line.substr(0, at), '"') % 2 != 0;
      if (!is_in_string) calls.push_back(line.substr(at));
    }
  }
  if (calls.size() != 1) return "";
  std::string_view argument = calls[0].substr(0, calls[0].find(','));
  take_until(argument, "&");
  const std::size_t start = std::min(argument.find_first_not_of("( \t"), argument.size());
  argument = argument.substr(start, argument.find_last_not_of(") \t") + 1 - start);
  const bool is_plain_name =
      argument.find_first_not_of(std::string(kIdentifierCharacters) + ".->[]") == std::string_view::npos;
  return is_plain_name ? std::string(argument) : "";
}

void add_located(Inspection& inspection, emulator::Results results, const CachedProgram& program) {
  const Locator locator(results.findings, program);
  for (Finding& finding : results.findings) {
    locator.locate(finding, finding.kind == Finding::Kind::kBadLaunch ? finding.kernel : "");
    locator.locate(finding.other);
    locator.locate(finding.allocation);
  }
  for (emulator::KernelProfile& kernel : results.kernels) {
    for (emulator::LineProfile& line : kernel.lines) line.file = locator.real_path(line.file);
  }
  inspection.results.add(results);
  add_named_sources(inspection);
  for (Finding& finding : inspection.results.findings) name_array(finding, inspection);
}

}  // namespace kernelscope::check
