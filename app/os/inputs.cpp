#include "app/os/inputs.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

using FileId = std::pair<dev_t, ino_t>;

struct Inputs {
  std::mutex lock;
  bool are_protected = false;
  std::set<fs::path> paths;           // these still hold after an editor has saved a new file under the same name
  std::map<FileId, fs::path> by_ids;  // and these where one file has two names, as on a disk that ignores letter case
};

Inputs& inputs() {
  static Inputs all;
  return all;
}

/// Only a regular file has contents to lose.
std::optional<FileId> id_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

}  // namespace

void protect_inputs() { inputs().are_protected = true; }

void note_input(const fs::path& path) {
  const std::optional<FileId> id = id_of(path);
  if (!id) return;
  const fs::path real = resolved(path);
  const std::scoped_lock lock(inputs().lock);
  inputs().paths.insert(real);
  inputs().by_ids[*id] = real;
}

void require_not_input(const fs::path& output) {
  const fs::path real = resolved(output);
  const std::optional<FileId> id = id_of(real);
  if (!id || !inputs().are_protected) return;
  const std::scoped_lock lock(inputs().lock);
  const auto same_id = inputs().by_ids.find(*id);
  // The system gives a deleted file's id to a new one.
  if (inputs().paths.contains(real) || (same_id != inputs().by_ids.end() && id_of(same_id->second) == id)) {
    throw InputError(
        fmt::format("'{}' would be overwritten, but it is an input of this run; choose another name", output.string()));
  }
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  // The first pass may stop at a missing folder that a later ".." leaves again.
  const fs::path real = fs::weakly_canonical(fs::weakly_canonical(fs::absolute(path, error), error), error);
  return real.empty() ? path : real;
}

}  // namespace kernelscope
