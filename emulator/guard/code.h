// Helps to write PTX.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::guard {

/// Replaces #0 to #9 by the arguments, which are texts or whole numbers. Offsets may be negative, so a Word is signed.
std::string code(std::string_view pattern, const auto&... arguments) {
  [[maybe_unused]] const auto spell = [](const auto& argument) {
    if constexpr (requires { std::string(argument); }) {
      return std::string(argument);
    } else {
      return std::to_string(static_cast<std::int64_t>(argument));
    }
  };
  const std::array<std::string, sizeof...(arguments)> spelled{spell(arguments)...};
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i)
    pattern[i] == '#' ? text += spelled.at(pattern[++i] - '0') : text += pattern[i];
  return text + '\n';
}

/// What becomes of one instruction.
struct Patch {
  std::string before;
  std::string text;  // in its place, if this is not empty
  std::string after;
  bool is_skippable = false;    // whether a thread that has failed a check leaves it out
  bool is_collective = false;   // whether the rest of its warp then has to as well
  bool is_conditional = false;  // whether `before` and `after` must obey the instruction's own predicate
};

/// The parts of a list or a pair, or else the operand alone.
inline std::span<const ptx::Operand> parts_or_whole(const ptx::Operand& operand) {
  return operand.parts.empty() ? std::span(&operand, 1) : std::span(operand.parts);
}

/// For a register or a whole number.
inline std::string spelling_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::kInteger ? std::to_string(static_cast<std::int64_t>(operand.value))
                                                      : operand.name;
}

/// Keeps the number of the site that is about to be checked, unless an earlier check has failed.
inline std::string enter_site(std::size_t number) { return code("selp.b32 %ks_site, #0, %ks_site, %ks_good;", number); }

/// Likewise for the address, which is in a register of that many bits.
inline std::string keep_address(const std::string& address, int bits) {
  constexpr const char* kKeepLow = "selp.b32 %ks_low, #0, %ks_low, %ks_good;";
  if (bits == 32) return code(kKeepLow, address);
  return code("mov.b64 {%ks_a32, %ks_b32}, #0;", address) + code(kKeepLow, "%ks_a32") +
         code("selp.b32 %ks_high, %ks_b32, %ks_high, %ks_good;");
}

}  // namespace kernelscope::emulator::guard
