// The half of file.h that writes.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <stdexcept>

#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/scratch.h"
#include "app/os/signals.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxSymlinks = 40;
constexpr mode_t kReadAndWriteForAll = 0666;  // which the umask narrows

/// Unlike fs::canonical, also follows a link whose target does not exist yet.
fs::path follow_symlinks(const fs::path& path) {
  fs::path target = path;
  for (int hops = 0; hops < kMaxSymlinks; ++hops) {
    std::error_code error;
    const fs::path link = fs::read_symlink(target, error);
    if (error == std::errc::filename_too_long) throw InputError(cannot("write", path, ENAMETOOLONG));
    if (error) return target;
    target = target.parent_path() / link;
  }
  throw InputError(cannot("write", path, ELOOP));
}

fs::file_status writable_status(const fs::path& path, Consent consent = Consent::kNone) {
  std::error_code ignored;  // a failure shows as a missing file; opening it then gives the reason
  const fs::file_status status = fs::status(path, ignored);
  if (path.empty()) throw InputError("the output path is empty");
  if (fs::is_directory(status) || !path.has_filename()) throw InputError(about_file(path, "is a folder, not a file"));
  if (consent == Consent::kNone) require_not_input(path);
  // A rename would replace even a file that its owner has protected.
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw InputError(cannot("write", path, errno));
  return status;
}

/// Error messages name the path `shown`, not the temporary file.
class OutputFile {
 public:
  OutputFile(const fs::path& path, int flags, fs::path shown) : shown_(std::move(shown)) {
    const int number = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, kReadAndWriteForAll);
    if (number < 0) throw InputError(cannot("write", shown_, errno));
    file_ = Descriptor(number);
  }

  [[nodiscard]] int number() const { return file_.number(); }
  void require(bool succeeded) const {
    if (!succeeded) throw std::runtime_error(cannot("write", shown_, errno));
  }
  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = write(number(), bytes.data(), bytes.size());
      require(count > 0);
      bytes.remove_prefix(count);
    }
  }

 private:
  fs::path shown_;
  Descriptor file_;
};

/// A new file beside the target, which either takes the target's place or is removed.
class Replacement {
 public:
  explicit Replacement(const fs::path& path)
      : target_(follow_symlinks(path)),
        temporary_(target_.parent_path() / fmt::format(".kernelscope-{}-{:08x}", getpid(), std::random_device()())),
        file_(temporary_, O_CREAT | O_EXCL, path) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { std::remove(temporary_.c_str()); }

  /// Takes the owner and permissions of the target, if there is one. Only root may give a file to another user.
  [[nodiscard]] bool take_owner() const {
    struct stat earlier{};
    struct stat own{};
    if (stat(target_.c_str(), &earlier) != 0 || fstat(file_.number(), &own) != 0) return true;
    const bool has_owner = (own.st_uid == earlier.st_uid && own.st_gid == earlier.st_gid) ||
                           fchown(file_.number(), earlier.st_uid, earlier.st_gid) == 0;
    fchmod(file_.number(), earlier.st_mode & ALLPERMS);  // some file systems have no permissions
    return has_owner;
  }

  void fill(std::string_view bytes) const {
    file_.write_all(bytes);
    file_.require(fsync(file_.number()) == 0);
  }

  void commit() const { file_.require(std::rename(temporary_.c_str(), target_.c_str()) == 0); }

  /// Making an empty file is the one way to claim a name that works on every file system.
  [[nodiscard]] bool claim_name() const {
    const int number = open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, kReadAndWriteForAll);
    file_.require(number >= 0 || errno == EEXIST);
    return number >= 0 && close(number) == 0;
  }

 private:
  fs::path target_;
  fs::path temporary_;
  Unfinished mark_{temporary_};
  OutputFile file_;
};

/// Writes in place, to keep another user as the owner. The space is allocated first,
/// so that a full disk still leaves the earlier contents.
void overwrite(const fs::path& path, std::string_view bytes) {
  wait_if_stopping();
  const Uninterrupted whole_write;
  const OutputFile file(path, 0, path);
  const auto size = static_cast<off_t>(bytes.size());
  file.require(size == 0 || fallocate(file.number(), FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP);
  file.write_all(bytes);
  file.require(ftruncate(file.number(), size) == 0 && fsync(file.number()) == 0);
}

}  // namespace

void write_file(const fs::path& path, std::string_view bytes, Consent consent) {
  if (fs::is_other(writable_status(path, consent))) {
    OutputFile(path, 0, path).write_all(bytes);
    return;
  }
  const Replacement replacement(path);
  if (!replacement.take_owner()) {
    overwrite(path, bytes);
    return;
  }
  replacement.fill(bytes);
  wait_if_stopping();
  replacement.commit();
}

bool create_file(const fs::path& path, std::string_view bytes) {
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored))) return false;
  const Replacement replacement(path);
  replacement.fill(bytes);
  const Uninterrupted both_steps;
  if (!replacement.claim_name()) return false;
  replacement.commit();
  return true;
}

fs::path create_numbered_file(const fs::path& stem, std::string_view extension, std::string_view bytes) {
  for (int number = 1;; ++number) {
    fs::path path = fmt::format("{}-{}{}", stem.string(), number, extension);
    if (create_file(path, bytes)) return path;
  }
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

}  // namespace kernelscope
