#include "app/os/toolkit.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <optional>
#include <string_view>

#include "app/os/subprocess.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

#if KERNELSCOPE_CUDA
#include <cuda_runtime_api.h>
#else
#define CUDART_VERSION 0
#endif

namespace kernelscope {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int kCudaMajor = CUDART_VERSION / 1000;
constexpr std::string_view kSystemToolkit = "/usr/local/cuda";

fs::path fetched_toolkit() { return cache_folder() / "cuda"; }

bool can_run(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

/// Where a shell would look for the command.
Paths command_candidates(const fs::path& command) {
  if (command.empty()) return {};
  if (command.has_parent_path()) return {fs::absolute(command)};
  Paths places;
  for (const std::string_view folder : split_words(environment_variable("PATH"), ":"))
    places.push_back(fs::absolute(folder / command));
  return places;
}

/// The library folders of the toolkit whose compiler is the first of `places` that exists.
void add_libraries_beside(const Paths& places, Paths& folders) {
  for (const fs::path& nvcc : places) {
    if (!can_run(nvcc)) continue;
    const fs::path root = fs::weakly_canonical(nvcc).parent_path().parent_path();
    folders.insert(folders.end(), {root / "lib64", root / "lib"});
    return;
  }
}

struct Opened {
  fs::path place;
  SharedLibrary library;
};

std::optional<Opened> open_first(const Paths& places) {
  for (const fs::path& place : places) {
    try {
      return Opened{place, SharedLibrary(place)};
    } catch (const Unavailable&) {
      continue;
    }
  }
  return std::nullopt;
}

/// NVRTC asks for its built-ins by their bare name when it first compiles, and the copy in NVIDIA's Python package does
/// not look in its own folder. A library that is already loaded answers to that name, so this one is never unloaded.
void load_builtins_beside(const fs::path& nvrtc, int major) {
  const std::string prefix = fmt::format("libnvrtc-builtins.so.{}.", major);
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(nvrtc.parent_path(), ignored)) {
    if (file.filename().string().starts_with(prefix)) dlopen(file.c_str(), RTLD_NOW);
  }
}

/// The script that fetches the toolkit. An installed program has it alongside, and a build has it in the checkout.
std::string fetching_command() {
  const fs::path folder = fs::path(own_program()).parent_path();
  for (const fs::path& script : {folder / "kernelscope-get-cuda", folder.parent_path() / "tools/get-cuda"}) {
    if (can_run(script)) return script.string();
  }
  return "kernelscope-get-cuda";
}

std::string how_to_get_toolkit() {
  return fmt::format("run \"{}\" to fetch NVIDIA's compiler into your cache", fetching_command());
}

}  // namespace

fs::path cache_folder() {
  // The XDG specification says to ignore a relative path.
  if (const fs::path cache = environment_variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "kernelscope";
  fs::path home = environment_variable("HOME");
  if (home.empty()) {
    const passwd* user = getpwuid(getuid());
    home = user != nullptr ? user->pw_dir : "/";
  }
  return home / ".cache/kernelscope";
}

bool is_installed(const fs::path& command) { return std::ranges::any_of(command_candidates(command), can_run); }

Paths nvcc_candidates() {
  Paths places = command_candidates(environment_variable("CUDACXX"));
  if (const fs::path root = environment_variable("CUDA_PATH"); !root.empty())
    places.push_back(fs::absolute(root / "bin/nvcc"));
#ifdef KERNELSCOPE_NVCC
  places.emplace_back(KERNELSCOPE_NVCC);
#endif
  const Paths on_path = command_candidates("nvcc");
  places.insert(places.end(), on_path.begin(), on_path.end());
  places.insert(places.end(), {fs::path(kSystemToolkit) / "bin/nvcc", fetched_toolkit() / "bin/nvcc"});
  return places;
}

fs::path find_nvcc() {
  for (const fs::path& place : nvcc_candidates()) {
    if (can_run(place)) return place;
  }
  throw Unavailable("there is no nvcc; " + how_to_get_toolkit());
}

Paths library_candidates(const std::string& file) {
  Paths places;
  add_libraries_beside(command_candidates(environment_variable("CUDACXX")), places);
  if (const fs::path root = environment_variable("CUDA_PATH"); !root.empty()) {
    places.insert(places.end(), {root / "lib64", root / "lib"});
  }
#ifdef KERNELSCOPE_CUDA_LIBRARIES
  places.emplace_back(KERNELSCOPE_CUDA_LIBRARIES);
#endif
  add_libraries_beside(command_candidates("nvcc"), places);
  places.insert(places.end(), {fs::path(), fs::path(kSystemToolkit) / "lib64", fetched_toolkit() / "lib"});
  for (fs::path& place : places) place /= file;
  return places;
}

SharedLibrary open_nvrtc(int major) {
  const std::string file = fmt::format("libnvrtc.so.{}", major);
  auto found = open_first(library_candidates(file));
  if (!found) throw Unavailable(fmt::format("there is no {}; {}", file, how_to_get_toolkit()));
  load_builtins_beside(found->place, major);
  return std::move(found->library);
}

const SharedLibrary& load_toolkit_library(const std::string& name) {
  const std::string file = fmt::format("lib{}.so.{}", name, kCudaMajor);
  auto found = open_first(library_candidates(file));
  if (!found) throw Unavailable("the toolkit has no " + file);
  return *new SharedLibrary(std::move(found->library));
}

}  // namespace kernelscope
