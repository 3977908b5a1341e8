// Whole files in and out. Every error is one line that names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/runtime/errors.h"

namespace kernelscope {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kGibibyte = std::size_t{1} << 30;

/// Reads a file or a pipe. Throws InputError if it is missing, unreadable, empty or longer than the limit.
std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes);

/// The same, but a large file is mapped into memory. Only the parts that are looked at are then read, so a decoder that
/// refuses a header costs neither time nor memory.
class FileBytes {
 public:
  /// A mapped file that is cut short under us ends the process. People edit small files, so those are copied.
  static constexpr std::size_t kLargeBytes = 16 * kMebibyte;

  FileBytes(const std::filesystem::path& path, std::size_t limit_bytes, std::size_t large_bytes = kLargeBytes);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  [[nodiscard]] std::string_view view() const { return mapped_.empty() ? read_ : mapped_; }

 private:
  std::string read_;
  std::string_view mapped_;
};

/// Whether write_file may replace an input of this run. It may only when the user has been asked, and has agreed.
enum class Consent : std::uint8_t { kNone, kGiven };

/// Replaces the file whole or not at all, keeping its owner, its permissions and any symlink to it. A device or pipe is
/// written into. Throws InputError if the path cannot be opened, and std::runtime_error if the write fails.
void write_file(const std::filesystem::path& path, std::string_view bytes, Consent consent = Consent::kNone);

/// As write_file, but it replaces nothing: it returns false if the name is taken, even by another process meanwhile.
[[nodiscard]] bool create_file(const std::filesystem::path& path, std::string_view bytes);
/// Creates STEM-1.EXTENSION, or the first such name that is free, and returns it.
std::filesystem::path create_numbered_file(const std::filesystem::path& stem, std::string_view extension,
                                           std::string_view bytes);

/// Throws InputError if write_file could not open the path. Leaves nothing behind.
void require_writable(const std::filesystem::path& path);

/// Makes the folder if need be. Throws InputError unless files can be written in it.
void require_folder(const std::filesystem::path& folder);

/// The file that another file refers to as `name`. Files from Windows have backslashes, another letter case, or a
/// folder of their author's machine, so those are tried too. If there is no such file, the path is as it was typed.
std::filesystem::path find_beside(const std::filesystem::path& file, std::string name);

/// Lower case, with the dot; ".jpeg" gives ".jpg", and ".tiff" ".tif".
std::string extension_of(const std::filesystem::path& path);

/// The message prefixed by the quoted path.
std::string about_file(const std::filesystem::path& path, std::string_view message);

/// Such as `"a.png": cannot read: Permission denied`, for an errno.
std::string cannot(std::string_view action, const std::filesystem::path& path, int code);

/// Calls `convert` and adds the path to its InputError, since encoders and decoders see only bytes.
template <typename Convert>
auto naming_file(const std::filesystem::path& path, const Convert& convert) {
  try {
    return convert();
  } catch (const InputError& error) {
    throw InputError(about_file(path, error.what()));
  }
}

/// Returns `decode(bytes)` for the file's bytes.
template <typename Decode>
auto decode_file(const std::filesystem::path& path, std::size_t limit_bytes, const Decode& decode) {
  const FileBytes bytes(path, limit_bytes);
  return naming_file(path, [&] { return decode(bytes.view()); });
}

}  // namespace kernelscope
