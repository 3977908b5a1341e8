#pragma once

#include <cstddef>
#include <filesystem>

namespace kernelscope {

/// A rough estimate of the time and memory needed to process one file.
struct FileCost {
  double cpu_seconds = 0;  // time in the kernels, on one core
  double gpu_seconds = 0;  // mostly the time to copy to the GPU and back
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

  /// Estimates the cost at the current settings from the file's header. Throws InputError if the header is invalid.
  [[nodiscard]] virtual FileCost cost_of(const std::filesystem::path& file) const = 0;
};

}  // namespace kernelscope
