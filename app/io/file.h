// Whole files in and out. Every error is one line that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/runtime/errors.h"

namespace kernelscope {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kGibibyte = std::size_t{1} << 30;

/// Reads a file or a pipe. Throws InputError if it is missing, unreadable, empty or longer than the limit.
std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes);

/// Replaces the file whole or not at all, keeping its permissions and any symlink to it. A device or pipe is written
/// into. Throws InputError if the path cannot be opened, and std::runtime_error if the write fails.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws InputError if write_file could not open the path. Leaves nothing behind.
void require_writable(const std::filesystem::path& path);

/// Makes the folder if need be. Throws InputError unless files can be written in it.
void require_folder(const std::filesystem::path& folder);

/// Lower case, with the dot; ".jpeg" gives ".jpg".
std::string extension_of(const std::filesystem::path& path);

/// The message prefixed by the quoted path.
std::string about_file(const std::filesystem::path& path, std::string_view message);

/// Calls `convert` and adds the path to its InputError, since encoders and decoders see only bytes.
template <typename Convert>
auto naming_file(const std::filesystem::path& path, const Convert& convert) {
  try {
    return convert();
  } catch (const InputError& error) {
    throw InputError(about_file(path, error.what()));
  }
}

}  // namespace kernelscope
