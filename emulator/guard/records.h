// What guarded code and the host tell each other.
#pragma once

#include <array>
#include <cstdint>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator::guard {

// The symbols that the guard adds to a module.
inline constexpr const char* kRecord = "ks_guard_record";
inline constexpr const char* kRegions = "ks_guard_regions";
/// A kernel with no parameters. It puts the variables' addresses into the first Regions.
inline constexpr const char* kListVariables = "ks_guard_list_variables";

inline constexpr std::size_t kMaxArrays = 64;
inline constexpr std::size_t kMaxBases = 64;
/// A kernel's parameters can hold 4 KiB, and each check takes 16 bytes of that.
inline constexpr std::size_t kMaxArgumentChecks = 200;
inline constexpr std::uint32_t kWarpWordsBytes = 256;  // a word for each of a block's warps
inline constexpr std::uint32_t kNoWarpWords = ~0U;
/// About this many instructions pass between a thread's looks at the clock.
inline constexpr int kCountdown = 16384;
/// Times are in 64ths of a nanosecond, and their low 16 bits hold a launch's serial number.
inline constexpr double kTicksPerSecond = 64e9;
inline constexpr std::uint32_t kSerials = 1 << 16;

/// A node in the list of all the memory that a thread may touch. The host writes the nodes of the arrays and the
/// module's variables. A function puts those of its shared and local variables in front, on its own stack.
struct Region {
  enum Rights : std::uint8_t { kRead = 1, kWrite = 2, kAtomic = 4, kGlobal = 8 };
  static constexpr std::uint32_t kFirstArray = 1 << 24;

  Word address = 0;  // generic
  Word bytes = 0;
  std::uint32_t rights = 0;
  std::uint32_t id = 0;  // into Guarded::variables, or kFirstArray plus the index of one of the launch's arrays
  Word next = 0;

  bool operator==(const Region&) const = default;
};

struct Record {
  Word started = 0;            // when a thread of the latest launch first looked at the clock
  std::int64_t limit = 0;      // for each launch. A finding makes it negative, which stops every loop
  Word heap_first = ~Word{0};  // these two enclose all that malloc() has given to kernels
  Word heap_end = 0;
  // The first thread to set `site` writes the rest.
  std::uint32_t site = 0;
  std::uint32_t serial = 0;
  Word address = 0;  // before the offsets of the site's members
  Word bytes = 0;    // of a lookup, which also gives the region that is nearest
  Region nearest{};
  std::array<unsigned, 3> block{};
  std::array<unsigned, 3> thread{};
  std::array<Word, kMaxBases> bases{};
};

/// The start of the parameter that a guarded kernel has after its own. Two words follow for each ArgumentCheck: the
/// least value of the pointer that passes, and how many do.
struct alignas(8) LaunchHeader {
  std::uint32_t serial = 0;
  std::int32_t countdown = kCountdown;  // to start with
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint32_t warp_words = kNoWarpWords;  // their offset in dynamic shared memory
  std::int32_t call_depth = 0;              // that the stack can hold
};

}  // namespace kernelscope::emulator::guard
