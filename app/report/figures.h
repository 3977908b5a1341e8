// Counters as the few figures that people read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/analysis/results.h"

namespace kernelscope {

inline constexpr std::string_view kCountsAreNoTimes = "Counts are of the PTX, run on the emulator. They are not times.";
inline constexpr std::string_view kCountersOfALaunch = "The counters of one launch, in its checked blocks";

struct CounterFigure {
  std::string name;    // such as "Global loads"
  std::string value;   // "32"
  std::string unit{};  // "sectors a request"
  std::string note{};  // "4 would do"
  bool is_poor = false;
};

/// Such as "1 word" or "1,024 words".
std::string count_of(std::uint64_t count, std::string_view noun);
/// It gives "0%" and "100%" only where they are exact.
std::string percent_of(double share);
/// Such as "in blur, block (0, 0, 0), thread (1, 0, 0); 3 times". `kernel` is the kernel's name as it should be shown.
std::string finding_context(const emulator::Finding& finding, const std::string& kernel);

/// The transactions of a request, on average.
CounterFigure traffic_figure(std::string name, const emulator::Traffic& traffic, std::string_view transaction);
CounterFigure lanes_figure(const emulator::Counters& counters);
/// Those that apply: a line with no branch has no figure for divergence.
std::vector<CounterFigure> figures_of(const emulator::Counters& counters);
std::vector<CounterFigure> figures_of(const emulator::KernelProfile& kernel, int architecture);
/// Each counter that is not zero, under its name in JSON, for the checked blocks of an average launch.
std::vector<CounterFigure> counters_of_a_launch(const emulator::KernelProfile& kernel);

}  // namespace kernelscope
