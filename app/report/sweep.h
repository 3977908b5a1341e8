// --sweep: the values to try, and the table that compares them.
#pragma once

#include "app/report/outcome.h"

namespace kernelscope {

/// One value for each of the swept names.
using Variant = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::size_t kMaxVariants = 256;

/// Adds a NAME=A,B,C to `variants`, which then has every combination with the earlier names. Throws InputError.
void add_sweep(std::vector<Variant>& variants, std::string_view sweep);
/// Such as "TILE=16 threads=64".
std::string label_of(const Variant& variant);
/// In place of any earlier define of that name.
void set_define(std::vector<std::string>& defines, const std::string& name, const std::string& value);

/// Counters::cost of all the kernels, scaled up from a sample of blocks; 0 if nothing was counted.
double cost_of(const emulator::Results& results);
/// Of those that passed, the quickest on a GPU, or else the one with the least cost. There is none if they all tie.
std::optional<std::size_t> best_of(std::span<const Outcome> outcomes);

/// `outcomes` has one for each variant.
std::string sweep_text(std::span<const Variant> variants, std::span<const Outcome> outcomes);

}  // namespace kernelscope
