#include "app/live/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <map>

#include "app/core/embedded.h"
#include "app/os/file.h"
#include "app/os/source_watch.h"
#include "app/os/text.h"

namespace kernelscope::live {
namespace {

constexpr std::array kPrelude{"live.h",         "live_arrays.h",  "live_course.h",   "live_checks.h",
                              "live_entries.h", "live_math.h",    "live_pointers.h", "live_recording.h",
                              "live_records.h", "live_standard.h"};
constexpr std::array kStandardHeaders{"assert.h",
                                      "cassert",
                                      "float.h",
                                      "cfloat",
                                      "limits.h",
                                      "climits",
                                      "math.h",
                                      "cmath",
                                      "stddef.h",
                                      "cstddef",
                                      "stdint.h",
                                      "cstdint",
                                      "stdio.h",
                                      "cstdio",
                                      "stdlib.h",
                                      "cstdlib",
                                      "cuda.h",
                                      "cuda_runtime.h",
                                      "cuda_runtime_api.h",
                                      "device_launch_parameters.h",
                                      "vector_functions.h",
                                      "vector_types.h"};

/// An example's file is NUMBER-NAME.cu, and the numbers give the order.
const std::map<int, std::string_view>& example_files() {
  static const auto files = [] {
    std::map<int, std::string_view> found;
    for (const std::string_view name : embedded_names("")) {
      int number = 0;
      const char* rest = std::from_chars(name.begin(), name.end(), number).ptr;
      if (number > 0 && *rest == '-' && name.ends_with(".cu")) found[number] = name;
    }
    return found;
  }();
  return files;
}

}  // namespace

std::string Source::translation_unit(std::span<const std::string> defines) const {
  std::string macros;
  for (std::string_view value : defines) {
    const bool has_value = value.find('=') != std::string_view::npos;
    const std::string_view name = take_until(value, "=");
    macros += fmt::format("#undef {0}\n#define {0} {1}\n\n", name, has_value ? value : "1");
  }
  return fmt::format("#include \"live.h\"\n#line 1 \"--define\"\n{}{}{}\n\n;KS_ENTRIES\n", macros, line_directive(path),
                     text);
}

std::string Source::opening_includes() const {
  std::string includes;
  for (const std::string_view line : split_lines(text)) {
    if (line.empty() || (line.starts_with("//") && !line.ends_with('\\'))) continue;
    if (!line.starts_with("#include <") || !line.ends_with('>')) break;
    // A header of the user's own may change between two compilations.
    if (std::filesystem::exists(path.parent_path() / line.substr(10, line.size() - 11))) break;
    includes += fmt::format("{}\n", line);
  }
  return includes;
}

Source read_source(const std::filesystem::path& path) {
  std::string text = read_file(path, kMaxSourceBytes);
  if (text.find('\0') != std::string::npos) throw InputError(about_file(path, "is not CUDA source in UTF-8"));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  // NVRTC would take a file whose lines end in a bare carriage return for one line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return {std::filesystem::absolute(path), std::move(text)};
}

std::span<const std::string> example_names() {
  static const auto names = [] {
    std::vector<std::string> found;
    for (auto [number, file] : example_files()) {
      take_until(file, "-");
      found.emplace_back(take_until(file, "."));
    }
    return found;
  }();
  return names;
}

std::size_t example_index(std::string_view name) {
  return std::ranges::find(example_names(), name) - example_names().begin();
}

Source example_source(std::size_t index) {
  const std::string_view name = std::next(example_files().begin(), static_cast<int>(index))->second;
  return {name, std::string(embedded_file(name))};
}

std::vector<Header> built_in_headers() {
  std::vector<Header> headers;
  headers.reserve(kPrelude.size() + kStandardHeaders.size());
  for (const char* name : kPrelude) headers.push_back({name, std::string(embedded_file(name))});
  for (const char* name : kStandardHeaders) headers.push_back({name, "#include \"live_standard.h\"\n"});
  return headers;
}

std::vector<Header> headers_without_bom(const Source& source) {
  std::vector<Header> headers;
  for (const auto& [name, file] : source.is_example() ? std::vector<Inclusion>() : inclusions_of(source.path)) {
    std::string start(kByteOrderMark.size(), ' ');
    std::ifstream(file).read(start.data(), std::ssize(start));
    if (start != kByteOrderMark) continue;
    const std::string text = read_file(file, kMaxSourceBytes).substr(start.size());
    headers.push_back({name, line_directive(file) + text});
  }
  return headers;
}

}  // namespace kernelscope::live
