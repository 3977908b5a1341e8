// Whole files in and out. Every error is one line that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include <functional>
#include "kernels/runtime/errors.h"

namespace kernelscope {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kGibibyte = std::size_t{1} << 30;

/// Reads a file or a pipe. Throws InputError if it is missing, unreadable, empty or longer than the limit.
/// `vet` sees the start of a large file before the rest is read.
std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes,
                      const std::function<void(std::string_view)>& vet = {});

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

/// Reads the file and returns `decode(bytes)`. The decoder first tries the start of a large file, so that a header that
/// is past a limit costs neither time nor memory. It must therefore test its limits before it misses any data.
template <typename Decode>
auto decode_file(const std::filesystem::path& path, std::size_t limit_bytes, const Decode& decode) {
  const std::string bytes = read_file(path, limit_bytes, [&](std::string_view start) {
    try {
      decode(start);
    } catch (const PastLimit& error) {
      throw PastLimit(about_file(path, error.what()));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the start alone is truncated
    }
  });
  return naming_file(path, [&] { return decode(std::string_view(bytes)); });
}

}  // namespace kernelscope
