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
  /// The source text with the prelude before it and the entry points after it. The `defines` come after the prelude,
  /// because they may use the same names as the prelude does.
  [[nodiscard]] std::string translation_unit(std::span<const std::string> defines) const;
  /// The #include lines for the toolkit's headers that the text opens with. Reading those can take a second.
  [[nodiscard]] std::string opening_includes() const;
};

/// Throws InputError.
Source read_source(const std::filesystem::path& path);

/// The names are in the order of the course.
std::span<const std::string> example_names();
std::size_t example_index(std::string_view name);
Source example_source(std::size_t index);

struct Header {
  std::string name;
  std::string text;
};

/// The prelude, and placeholders for the standard headers.
std::vector<Header> built_in_headers();
/// NVRTC rejects files that begin with a byte order mark. This returns copies, with the mark removed, of any such
/// headers that the source includes.
std::vector<Header> headers_without_bom(const Source& source);

}  // namespace kernelscope::live
