#include "emulator/errors.h"

namespace kernelscope::emulator {

std::string text_of(const std::array<unsigned, 3>& index) {
  return "(" + std::to_string(index[0]) + ", " + std::to_string(index[1]) + ", " + std::to_string(index[2]) + ")";
}

const char* Finding::kind_name() const {
  // To the user a trap is a kind of assert, but CUDA has an error code for each.
  constexpr std::array kNames{"out-of-bounds", "invalid-pointer", "misaligned",    "assert", "assert",
                              "endless",       "bad-launch",      "uninitialized", "race",   "barrier"};
  return kNames.at(static_cast<std::size_t>(kind));
}

const char* Finding::usual_remedy(Kind kind) {
  switch (kind) {
    case Kind::kOutOfBounds:
      return "check the index against the size, as in 'if (i < n)', and that sizes in bytes include sizeof";
    case Kind::kInvalidPointer: return "pass a pointer from cudaMalloc, and free it only after its last use";
    case Kind::kMisaligned:
      return "cast a pointer to a wider type, such as float4, only at a multiple of that type's size";
    case Kind::kEndless:
      return "check that each loop's condition changes, and that whatever a thread waits for will come";
    case Kind::kBadLaunch:
      return "call cudaGetLastError() after each launch, since a refused kernel does not run at all";
    default: return "";
  }
}

bool Finding::is_repeat_of(const Finding& earlier) const {
  if (kind != earlier.kind || kernel != earlier.kernel) return false;
  if (line == 0)
    return earlier.line == 0 && (callers.empty() ? message == earlier.message : callers == earlier.callers);
  // Which of a race's two accesses came first depends only on the schedule, so both orders are the same finding.
  const auto same_line = [](const auto& a, const auto& b) { return a.line == b.line && a.file == b.file; };
  const bool is_mirrored = kind == Kind::kRace && same_line(*this, earlier.other) && same_line(other, earlier);
  return is_mirrored || (same_line(*this, earlier) && same_line(other, earlier.other));
}

std::string Finding::text() const {
  std::string whole = file.empty() ? "" : file + ":" + std::to_string(line) + ": ";
  whole += std::string(kind_name()) + ": " + message;
  if (kernel.empty()) return whole;
  whole += "\n  in " + kernel;
  if (has_thread()) whole += ", block " + text_of(block) + ", thread " + text_of(thread);
  return other.line == 0 ? whole : whole + "\n  " + other.file + ":" + std::to_string(other.line) + ": " + other.text;
}

}  // namespace kernelscope::emulator
