// The text that a compiler gets.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope::live {

struct Source {
  std::filesystem::path path;  // absolute; only a file name for an example
  std::string text;

  [[nodiscard]] bool is_example() const { return path.is_relative(); }
  /// With the prelude before it and the entry points after. The `defines` follow the prelude, whose names they may
  /// share.
  [[nodiscard]] std::string translation_unit(std::span<const std::string> defines) const;
};

/// Throws InputError.
Source read_source(const std::filesystem::path& path);

/// In the order of the course.
std::span<const char* const> example_names();
Source example_source(std::size_t index);

struct Header {
  std::string name;
  std::string text;
};

/// The prelude, and placeholders for the standard headers.
std::vector<Header> built_in_headers();
/// Those of the source's own headers that begin with a byte order mark, which NVRTC refuses, without it.
std::vector<Header> unmarked_headers(const Source& source);

}  // namespace kernelscope::live
