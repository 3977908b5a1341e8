// Files that are dropped on the page. They go into a private folder, which lasts as long as the program.
#pragma once

#include <fstream>
#include <string_view>

#include "app/os/file.h"
#include "app/os/scratch.h"
#include "app/os/signals.h"

namespace kernelscope::serve {

inline constexpr std::size_t kMaxUploadBytes = kGibibyte;
inline constexpr std::size_t kMaxBytesOfAllUploads = 8 * kGibibyte;

class UploadFolder {
 public:
  /// The files of one drop share a folder, so that a model finds its materials.
  std::filesystem::path make_subfolder();
  /// Throws PastLimit if a file of this size may not be added.
  void reserve(std::size_t bytes);

 private:
  ScratchFolder folder_;
  AtStop at_stop_{[this] { folder_.remove(); }};
  int subfolders_ = 0;
  std::size_t reserved_ = 0;
};

/// One file, as its bytes arrive. It is removed unless they all do.
class Upload {
 public:
  /// Throws InputError unless `name` is a plain file name.
  Upload(const std::filesystem::path& folder, const std::string& name, std::size_t bytes);
  ~Upload();
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  /// Throws if there are more than were announced, or they cannot be written.
  void add(std::string_view bytes);
  [[nodiscard]] bool is_complete() const { return missing_ == 0; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  std::size_t missing_;
};

}  // namespace kernelscope::serve
