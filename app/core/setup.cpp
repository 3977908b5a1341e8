#include "app/core/setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "kernels/runtime/errors.h"

namespace kernelscope {

void require_define(std::string_view define) {
  const std::string_view name = define.substr(0, define.find('='));
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
  if (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 && std::ranges::all_of(name, is_word) &&
      std::ranges::none_of(define, is_control)) {
    return;
  }
  throw InputError(fmt::format("--define must be NAME or NAME=VALUE, not '{}'", define));
}

}  // namespace kernelscope
