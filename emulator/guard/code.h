// Helps to write PTX.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "emulator/ptx/module.h"

namespace kernelscope::emulator::guard {

/// Returns a line of PTX: `pattern`, with #0 to #9 replaced by the arguments, which are strings or integers. A Word is
/// printed as a signed number, since offsets may be negative.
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

/// How one instruction is rewritten.
struct Patch {
  std::string before;
  std::string text;  // replaces the instruction, unless this is empty
  std::string after;
  bool is_skippable = false;    // whether a thread that has failed a check leaves it out
  bool is_collective = false;   // whether the whole warp must skip it if one lane does, as for wmma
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

/// PTX that notes in %ks_site which site is about to be checked. Once a check has failed the register no longer
/// changes, so it names the first failure.
inline std::string enter_site(std::size_t number) { return code("selp.b32 %ks_site, #0, %ks_site, %ks_good;", number); }

/// PTX that notes the address being checked in the same way. `address` names a register of 32 or 64 `bits`.
inline std::string keep_address(const std::string& address, int bits) {
  constexpr const char* kKeepLow = "selp.b32 %ks_low, #0, %ks_low, %ks_good;";
  if (bits == 32) return code(kKeepLow, address);
  return code("mov.b64 {%ks_a32, %ks_b32}, #0;", address) + code(kKeepLow, "%ks_a32") +
         code("selp.b32 %ks_high, %ks_b32, %ks_high, %ks_good;");
}

}  // namespace kernelscope::emulator::guard
