// What guarded code and the host tell each other.
#pragma once

#include <array>
#include <cstdint>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator::guard {

// The symbols that the guard adds to a module.
inline constexpr const char* kRecord = "ks_guard_record";
inline constexpr const char* kRegions = "ks_guard_regions";
/// The name of a kernel with no parameters, which writes the addresses of the module's variables into the first
/// Regions.
inline constexpr const char* kListVariables = "ks_guard_list_variables";

inline constexpr std::size_t kMaxArrays = 64;
inline constexpr std::size_t kMaxBases = 64;
/// A kernel's parameters can hold 4 KiB, and each check takes 16 bytes of that.
inline constexpr std::size_t kMaxArgumentChecks = 200;
inline constexpr std::uint32_t kWarpWordsBytes = 256;  // a word for each of a block's warps
inline constexpr std::uint32_t kNoWarpWords = ~0U;
/// A thread reads the clock after about this many instructions.
inline constexpr int kCountdown = 16384;
/// A time is counted in 64ths of a nanosecond, but its low 16 bits are replaced by the launch's serial number. So one
/// word says both when a launch started and which launch that was.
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

/// The device's report to the host of the first check that failed. It also holds the state of the watchdog.
struct Record {
  Word started = 0;            // when a thread of the latest launch first looked at the clock
  std::int64_t limit = 0;      // each launch's time limit. A finding makes it negative, which stops every loop
  Word heap_first = ~Word{0};  // these two enclose all that malloc() has given to kernels
  Word heap_end = 0;
  // The first thread to set `site` writes the rest.
  std::uint32_t site = 0;
  std::uint32_t serial = 0;
  Word address = 0;  // the base address, to which each Site::Member adds its offset
  Word bytes = 0;    // for a failed lookup, the size of the access
  Region nearest{};  // for a failed lookup, the region closest to the address
  std::array<unsigned, 3> block{};
  std::array<unsigned, 3> thread{};
  std::array<Word, kMaxBases> bases{};
};

/// A guarded kernel has one more parameter after its own, and this is how it starts. Two words follow for each
/// ArgumentCheck: the lowest value of the pointer that passes the check, and the number of values that do.
struct alignas(8) LaunchHeader {
  std::uint32_t serial = 0;
  std::int32_t countdown = kCountdown;  // the value that each thread's countdown starts from
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint32_t warp_words = kNoWarpWords;  // where the deadlock check's words are in dynamic shared memory
  std::int32_t call_depth = 0;              // how many nested calls the stack can hold
};

}  // namespace kernelscope::emulator::guard
