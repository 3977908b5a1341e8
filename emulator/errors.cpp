#include "emulator/errors.h"

namespace kernelscope::emulator {

const char* Finding::kind_name() const {
  // To the user a trap is a kind of assert, but CUDA has an error code for each.
  constexpr std::array kNames{"out-of-bounds", "invalid-pointer", "misaligned",    "assert", "assert",
                              "endless",       "bad-launch",      "uninitialized", "race",   "barrier"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool Finding::is_repeat_of(const Finding& earlier) const {
  if (kind != earlier.kind || kernel != earlier.kernel) return false;
  if (line == 0)
    return earlier.line == 0 && (callers.empty() ? message == earlier.message : callers == earlier.callers);
  // Which of a race's two accesses came first is only luck.
  const bool is_mirrored = kind == Kind::kRace && line == earlier.other.line && other.line == earlier.line;
  return is_mirrored || (file == earlier.file && line == earlier.line && other.line == earlier.other.line);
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
