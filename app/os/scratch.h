// Files and folders that last only as long as their owner.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

namespace kernelscope {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes a system call's result; throws with errno if that failed.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// It has no name, so nothing is left behind even if the program is killed.
class ScratchFile {
 public:
  ScratchFile();

  [[nodiscard]] int descriptor() const { return file_.number(); }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::string contents() const;

 private:
  Descriptor file_;
};

class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder() { remove(); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// For a stop by a signal, which runs no destructors.
  void remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace kernelscope
