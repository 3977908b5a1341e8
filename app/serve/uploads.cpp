#include "app/serve/uploads.h"

#include <fmt/core.h>

#include "kernels/runtime/free_memory.h"

namespace kernelscope::serve {

std::filesystem::path UploadFolder::make_subfolder() {
  std::filesystem::path path = folder_.path() / std::to_string(++subfolders_);
  std::filesystem::create_directory(path);
  return path;
}

void UploadFolder::reserve(std::size_t bytes) {
  if (bytes > kMaxUploadBytes || reserved_ + bytes > kMaxBytesOfAllUploads) {
    throw PastLimit(
        fmt::format("a dropped file may have {}, and all together {}; copy it to the server, and open it there",
                    format_bytes(kMaxUploadBytes), format_bytes(kMaxBytesOfAllUploads)));
  }
  reserved_ += bytes;
}

Upload::Upload(const std::filesystem::path& folder, const std::string& name, std::size_t bytes)
    : path_(folder / name), missing_(bytes) {
  if (name.empty() || name == "." || name == ".." ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    throw InputError("a dropped file needs a plain name");
  file_.open(path_, std::ios::binary);
  if (!file_) throw InputError(cannot("write", name, errno));
}

Upload::~Upload() {
  std::error_code ignored;
  if (!is_complete()) std::filesystem::remove(path_, ignored);
}

void Upload::add(std::string_view bytes) {
  if (bytes.size() > missing_) throw InputError("a dropped file is longer than it was said to be");
  if (!(file_ << bytes << std::flush)) throw InputError(cannot("write", path_.filename(), errno));
  missing_ -= bytes.size();
}

}  // namespace kernelscope::serve
