#include "app/core/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view typed, const std::vector<std::string_view>& candidates) {
  const std::string lowered = lower_case(typed);
  // The user is more likely to have abbreviated a name than to have made many typing mistakes.
  const auto distance = [&](std::string_view name) {
    return lowered.size() > 1 && name.starts_with(lowered) ? 1 : 2 * edit_distance(lowered, name);
  };
  return *std::ranges::min_element(candidates, {}, distance);
}

std::string unknown_flag(std::string_view typed, const std::vector<std::string_view>& known) {
  return fmt::format("unknown flag --{}; did you mean --{}?", typed, nearest_name(typed, known));
}

std::size_t pick_choice(std::string_view flag, std::string_view typed, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(typed));
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw InputError(fmt::format("--{} must be {}, not '{}'; did you mean {}?", flag, list_of(choices), typed,
                               nearest_name(typed, {choices.begin(), choices.end()})));
}

std::string list_of(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
    text += words[i];
  }
  return text;
}

}  // namespace kernelscope
