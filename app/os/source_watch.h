// Notices when a source file, or a header of its own, is saved.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace kernelscope {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20U;

struct Inclusion {
  std::string name;  // as the directive has it
  std::filesystem::path file;
};

/// Each place, existing or not, where a header of `source` would be found beside it or its includer. It may list more
/// than the preprocessor reads.
std::vector<Inclusion> inclusions_of(const std::filesystem::path& source);

/// A #line directive, which makes a compiler say that the text after it is that file.
std::string line_directive(const std::filesystem::path& file);

class SourceWatch {
 public:
  /// Watches nothing.
  SourceWatch() = default;
  /// Make it before reading the files, so that no save can slip between.
  explicit SourceWatch(const std::filesystem::path& source);

  /// True once the files have changed and then stayed unchanged for a moment, since an editor saves in several steps.
  bool has_changed();
  /// Also watches `file`, without looking for what it includes.
  void add(const std::filesystem::path& file);

 private:
  using Stamp = std::tuple<ino_t, off_t, time_t, long>;  // all 0 for a missing file

  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> latest_;
  bool is_touched_ = false;
  std::chrono::steady_clock::time_point touched_at_;
};

}  // namespace kernelscope
