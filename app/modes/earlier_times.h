// What an earlier --benchmark --json measured, for --expect.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/modes/timing.h"

namespace kernelscope {

struct EarlierTimes {
  std::string device;
  std::map<std::string, Timing> cases;  // those that had a time
};

/// Throws InputError.
EarlierTimes read_earlier_times(const std::filesystem::path& path);

/// Whether `now` is slower than `earlier` by more than the fraction `allowed`, and by more than the runs vary.
bool is_slower(const Timing& now, const Timing& earlier, double allowed);

}  // namespace kernelscope
