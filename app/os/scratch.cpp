#include "app/os/scratch.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace kernelscope {

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw std::system_error(errno, std::generic_category(), "cannot open a scratch file");
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

ScratchFile::ScratchFile() : file_(memfd_create("kernelscope", MFD_CLOEXEC)) {}

std::size_t ScratchFile::size() const {
  struct stat status{};
  fstat(descriptor(), &status);
  return status.st_size;
}

std::string ScratchFile::contents() const {
  std::string bytes(size(), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(descriptor(), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) throw std::system_error(errno, std::generic_category(), "cannot read a scratch file");
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "kernelscope-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
  path_ = pattern;
}

void ScratchFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace kernelscope
