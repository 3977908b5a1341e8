// Compiles a program with nvcc, and links it to the emulator in place of CUDA's runtime.
#pragma once

#include "app/check/options.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::check {

class CompileFailure : public InputError {
 public:
  explicit CompileFailure(std::string output) : InputError("the program does not compile"), log(std::move(output)) {}

  std::string log;
};

struct Toolchain {
  std::filesystem::path nvcc;
  std::filesystem::path runtime;  // the emulator's library
  int architecture = 0;
};

/// A symlink that nvcc was given in place of a folder whose name is not safe in a shell. Line information names the
/// link.
struct FolderLink {
  std::filesystem::path link;
  std::filesystem::path folder;
};

std::string with_real_folders(std::string text, std::span<const FolderLink> folder_links);

struct Compiled {
  std::filesystem::path program;                   // in the scratch folder
  std::vector<std::filesystem::path> inputs;       // every file that the compiler read, or might have
  std::vector<std::filesystem::path> unoptimized;  // the PTX of each CUDA file, with -G; none with --checks=off
  std::vector<FolderLink> folder_links;
  std::string warnings;
};

/// Throws CompileFailure, or Unavailable if the program needs a function that the emulator lacks.
Compiled compile(const Options& options, const Toolchain& toolchain, const ScratchFolder& scratch);

}  // namespace kernelscope::check
