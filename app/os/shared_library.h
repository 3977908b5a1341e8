#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <memory>
#include <string>

#include "kernels/runtime/errors.h"

namespace kernelscope {

class SharedLibrary {
 public:
  enum class Binding { kNow = RTLD_NOW, kLazy = RTLD_LAZY };

  /// A path with no folder is searched for. Throws Unavailable.
  explicit SharedLibrary(const std::filesystem::path& path, Binding binding = Binding::kNow)
      : handle_(dlopen(path.c_str(), static_cast<int>(binding))) {
    if (!handle_) throw Unavailable(dlerror());
  }

  /// Null if there is none.
  [[nodiscard]] void* address_of(const char* symbol) const { return dlsym(handle_.get(), symbol); }

  /// Throws Unavailable if there is none.
  template <typename T>
  [[nodiscard]] T* find(const char* symbol) const {
    void* address = address_of(symbol);
    if (address == nullptr) throw Unavailable(dlerror());
    return reinterpret_cast<T*>(address);
  }

  template <typename Function>
  static std::filesystem::path file_of(Function* function) {
    Dl_info found{};
    dladdr(reinterpret_cast<void*>(function), &found);
    return found.dli_fname;
  }

 private:
  struct Close {
    void operator()(void* handle) const noexcept { dlclose(handle); }
  };

  std::unique_ptr<void, Close> handle_;
};

}  // namespace kernelscope
