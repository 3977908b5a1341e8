// The names that users type, and help for when they mistype one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// The candidate that the fewest edits turn `typed` into.
std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& candidates);

/// The message for a flag that is not among the `known`.
std::string unknown_flag(std::string_view typed, const std::vector<std::string_view>& known);
/// The position of `typed` among `choices`, in any letter case. Throws InputError, which names `flag`.
std::size_t pick_choice(std::string_view flag, std::string_view typed, const std::vector<std::string>& choices);

/// Joins the words in the form "a, b or c".
std::string list_of(const std::vector<std::string>& words);

}  // namespace kernelscope
