#include "app/os/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "app/os/inputs.h"
#include "app/os/scratch.h"
#include "app/os/text.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

class OpenFile {
 public:
  OpenFile(const fs::path& path, std::size_t limit_bytes) : path_(path), limit_(limit_bytes) {
    std::error_code ignored;  // opening it gives the reason
    const fs::file_status status = fs::status(path, ignored);
    if (fs::is_directory(status)) throw InputError(about_file(path, "is a folder, not a file"));
    if (fs::is_other(status) && !fs::is_fifo(status)) throw InputError(about_file(path, "is a device, not a file"));
    const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (number < 0) throw InputError(cannot("read", path, errno));
    file_ = Descriptor(number);
    note_input(path);
    size_ = fs::is_regular_file(status) ? fs::file_size(path) : 0;
    require_within_limit(size_);
  }

  [[nodiscard]] std::string read_all() const {
    if (size_ > FileBytes::kLargeBytes) require_free_memory(Device::cpu(), size_, about_file(path_, "reading it"));
    std::string bytes;
    bytes.reserve(size_);
    std::array<char, kChunkBytes> chunk{};
    while (const ssize_t count = read(file_.number(), chunk.data(), chunk.size())) {
      if (count < 0) throw InputError(cannot("read", path_, errno));
      require_within_limit(bytes.size() + count);
      bytes.append(chunk.data(), count);
    }
    if (bytes.empty()) throw InputError(about_file(path_, "is empty"));
    return bytes;
  }

  /// Empty if the file is small, or its file system cannot map it.
  [[nodiscard]] std::string_view map(std::size_t large_bytes) const {
    if (size_ <= large_bytes) return {};
    const void* start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file_.number(), 0);
    return start == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(start), size_);
  }

 private:
  void require_within_limit(std::size_t size) const {
    if (size <= limit_) return;
    const std::string limit =
        limit_ % kMebibyte == 0 ? fmt::format("{} MiB", limit_ / kMebibyte) : fmt::format("{} bytes", limit_);
    throw PastLimit(about_file(path_, "is larger than the limit of " + limit));
  }

  fs::path path_;
  std::size_t limit_;
  Descriptor file_;
  std::size_t size_ = 0;  // 0 for a pipe
};

std::optional<fs::path> find_in_any_case(fs::path folder, const fs::path& name) {
  std::error_code error;
  for (const fs::path& part : name) {
    fs::path next = folder / part;
    if (!fs::exists(next, error)) {
      for (const fs::path& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        if (lower_case(entry.filename().string()) == lower_case(part.string())) next = entry;
      }
    }
    folder = next;
  }
  return fs::exists(folder, error) ? std::optional(folder) : std::nullopt;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_bytes) { return OpenFile(path, limit_bytes).read_all(); }

FileBytes::FileBytes(const fs::path& path, std::size_t limit_bytes, std::size_t large_bytes) {
  const OpenFile file(path, limit_bytes);
  mapped_ = file.map(large_bytes);
  if (mapped_.empty()) read_ = file.read_all();
}

FileBytes::~FileBytes() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

fs::path find_beside(const fs::path& file, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path folder = file.parent_path();
  if (const auto found = find_in_any_case(folder, name)) return *found;
  const bool is_whole_path = name.starts_with('/') || name.find(":/") != std::string::npos;
  const auto found = is_whole_path ? find_in_any_case(folder, fs::path(name).filename()) : std::nullopt;
  return found.value_or(folder / name);
}

std::string extension_of(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".tiff") return ".tif";
  return extension == ".jpeg" ? ".jpg" : extension;
}

std::string about_file(const fs::path& path, std::string_view message) {
  return fmt::format("{:?}: {}", path.string(), message);
}

std::string cannot(std::string_view action, const fs::path& path, int code) {
  return about_file(path, fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

}  // namespace kernelscope
