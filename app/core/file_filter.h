#pragma once

#include <cstddef>
#include <filesystem>

namespace kernelscope {

/// Rough figures.
struct FileCost {
  double cpu_seconds = 0;  // of the kernels, on one core
  double gpu_seconds = 0;  // mostly of the copies there and back
  std::size_t bytes = 0;   // held at once, from reading the file to writing the result
};

/// For a demo that turns a file into another in one step. The host then runs it on folders, several files at a time,
/// and starts a GPU only if that will save time.
class FileFilter {
 public:
  FileFilter() = default;
  virtual ~FileFilter() = default;
  FileFilter(const FileFilter&) = delete;
  FileFilter& operator=(const FileFilter&) = delete;

  /// At the present settings, from the file's header. Throws InputError for a bad one.
  [[nodiscard]] virtual FileCost cost_of(const std::filesystem::path& file) const = 0;
};

}  // namespace kernelscope
