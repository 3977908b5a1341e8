#include "emulator/errors.h"

namespace kernelscope::emulator {

const char* Finding::kind_name() const {
  // To the user a trap is a kind of assert, but CUDA has an error code for each.
  constexpr std::array kNames{"out-of-bounds", "invalid-pointer", "misaligned", "assert",
                              "assert",        "endless",         "bad-launch"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string Finding::text() const {
  const auto triple = [](const std::array<unsigned, 3>& index) {
    return std::to_string(index[0]) + ", " + std::to_string(index[1]) + ", " + std::to_string(index[2]);
  };
  std::string whole = file.empty() ? "" : file + ":" + std::to_string(line) + ": ";
  whole += std::string(kind_name()) + ": " + message;
  if (kernel.empty()) return whole;
  whole += "\n  in " + kernel;
  return kind == Kind::kBadLaunch ? whole : whole + ", block (" + triple(block) + "), thread (" + triple(thread) + ")";
}

}  // namespace kernelscope::emulator
