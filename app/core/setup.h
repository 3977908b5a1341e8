#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/core/parameters.h"

namespace kernelscope {

/// What the user chose for one demo, by flags, preset or panel. Later settings win.
struct Setup {
  std::string demo;
  std::vector<Setting> settings;
  std::vector<std::filesystem::path> files;
  std::uint64_t seed = 1;
};

/// Doubles, and so JSON, hold every whole number up to this one.
inline constexpr Range kSeedRange{0, 9007199254740991.0};

}  // namespace kernelscope
