// Source files, and all that is known about their lines. The source view and the HTML report show this.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "emulator/analysis/results.h"

namespace kernelscope {

struct SourceFile {
  std::filesystem::path path;  // as findings name it: absolute for a user's file, and relative for a built-in one
  std::string text;
};

struct Inspection {
  std::vector<SourceFile> files;  // the main one first
  std::string compiler_log{};     // errors and warnings, as the compiler has printed them
  emulator::Results results{};
  int architecture = 0;      // of the card that the registers and the occupancy are for
  bool is_checking = false;  // whether more results will come
};

}  // namespace kernelscope
