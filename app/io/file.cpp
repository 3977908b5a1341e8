#include "app/io/file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <system_error>

#include "app/io/signals.h"
#include "app/io/text.h"
#include "kernels/runtime/room.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;
constexpr std::size_t kQuickToRead = 64 * kMebibyte;
constexpr int kMostSymlinks = 40;

struct CloseStream {
  // Writers flush and check first, so closing has nothing left to report.
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

std::string failure(const fs::path& path, std::string_view action, int code = errno) {
  return about_file(path, fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

/// A failure shows as a missing file; opening it then gives the reason.
fs::file_status status_of(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

/// Unlike fs::canonical, also follows a link whose target does not exist yet.
fs::path behind_symlinks(const fs::path& path) {
  fs::path target = path;
  for (int hops = 0; hops < kMostSymlinks; ++hops) {
    std::error_code error;
    const fs::path link = fs::read_symlink(target, error);
    if (error == std::errc::filename_too_long) throw InputError(failure(path, "write", ENAMETOOLONG));
    if (error) return target;
    target = target.parent_path() / link;
  }
  throw InputError(failure(path, "write", ELOOP));
}

fs::file_status writable_status(const fs::path& path) {
  const fs::file_status status = status_of(path);
  if (path.empty()) throw InputError("the output path is empty");
  if (fs::is_directory(status) || !path.has_filename()) throw InputError(about_file(path, "is a folder, not a file"));
  // A rename would replace even a file that its owner has protected.
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw InputError(failure(path, "write"));
  return status;
}

std::string first_bytes(std::FILE* stream) {
  std::string bytes(kMebibyte, 0);
  bytes.resize(std::max<ssize_t>(pread(fileno(stream), bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

bool write_all(std::FILE* stream, std::string_view bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size()) &&
         std::fflush(stream) == 0;
}

/// A new file beside the target, which either takes the target's place or is removed.
class Replacement {
 public:
  explicit Replacement(const fs::path& path)
      : path_(path),
        target_(behind_symlinks(path)),
        temporary_(target_.parent_path() / fmt::format(".kernelscope-{}-{:08x}", getpid(), std::random_device()())),
        stream_(std::fopen(temporary_.c_str(), "wbxe")) {
    if (!stream_) throw InputError(failure(path_, "write"));
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { std::remove(temporary_.c_str()); }

  void commit(std::string_view bytes, fs::file_status replaced) {
    std::error_code ignored;  // Some file systems have no permissions.
    if (fs::exists(replaced)) fs::permissions(temporary_, replaced.permissions(), ignored);
    if (!write_all(stream_.get(), bytes) || fsync(fileno(stream_.get())) != 0 ||
        std::rename(temporary_.c_str(), target_.c_str()) != 0) {
      throw std::runtime_error(failure(path_, "write"));
    }
  }

 private:
  fs::path path_;
  fs::path target_;
  fs::path temporary_;
  Unfinished mark_{temporary_};
  Stream stream_;
};

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_bytes, const std::function<void(std::string_view)>& vet) {
  const fs::file_status status = status_of(path);
  if (fs::is_directory(status)) throw InputError(about_file(path, "is a folder, not a file"));
  if (fs::is_other(status) && !fs::is_fifo(status)) throw InputError(about_file(path, "is a device, not a file"));
  const Stream stream(std::fopen(path.c_str(), "rbe"));
  if (!stream) throw InputError(failure(path, "read"));

  const auto require_within_limit = [&](std::size_t size) {
    if (size <= limit_bytes) return;
    const std::string limit = limit_bytes % kMebibyte == 0 ? fmt::format("{} MiB", limit_bytes / kMebibyte)
                                                           : fmt::format("{} bytes", limit_bytes);
    throw PastLimit(about_file(path, "is larger than the limit of " + limit));
  };
  const std::size_t known_size = fs::is_regular_file(status) ? fs::file_size(path) : 0;
  require_within_limit(known_size);

  if (known_size > kQuickToRead) {
    if (vet) vet(first_bytes(stream.get()));
    require_room(Device::cpu(), known_size, about_file(path, "reading it"));
  }
  std::string bytes;
  bytes.reserve(known_size);
  std::array<char, kChunkBytes> chunk{};
  while (std::feof(stream.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), stream.get());
    if (std::ferror(stream.get()) != 0) throw InputError(failure(path, "read"));
    require_within_limit(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  if (bytes.empty()) throw InputError(about_file(path, "is empty"));
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  const fs::file_status status = writable_status(path);
  if (!fs::is_other(status)) {
    Replacement(path).commit(bytes, status);
    return;
  }
  const Stream stream(std::fopen(path.c_str(), "wbe"));
  if (!stream) throw InputError(failure(path, "write"));
  if (!write_all(stream.get(), bytes)) throw std::runtime_error(failure(path, "write"));
}

void require_writable(const fs::path& path) {
  // Opening a pipe would wait for its reader, and closing it would end the reader's input.
  if (fs::is_other(writable_status(path))) return;
  const Replacement trial(path);
}

void require_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  require_writable(folder / "file");
}

std::string extension_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".jpeg" ? ".jpg" : extension;
}

std::string about_file(const fs::path& path, std::string_view message) {
  return fmt::format("{:?}: {}", path.string(), message);
}

}  // namespace kernelscope
