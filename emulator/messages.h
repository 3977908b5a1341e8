// The wording of the faults that both the emulator and the guard on a GPU can find.
#pragma once

#include <string>
#include <string_view>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

inline constexpr const char* kTrapMessage = "the kernel stopped itself with a trap";
inline constexpr const char* kDeadlockMessage =
    "deadlock: this thread waits for others of its block or warp, which wait somewhere else";
inline constexpr const char* kBadCallMessage =
    "a call through a pointer to no device function; an object with virtual functions has to be made on the device";

// In the functions below, `access` is a phrase such as "a read".

/// Such as "a read at index 1000 of 'a', which has 1000 elements of 4 bytes".
std::string describe_overrun(const std::string& access, Word bytes, Word offset, const std::string& array, Word size);
std::string describe_bad_pointer(const std::string& access, Word bytes, const std::string& pointer);
std::string describe_misalignment(Word bytes, Word alignment, Word address);
std::string describe_assertion(const std::string& condition);
std::string describe_stack_overflow(int depth);
std::string describe_timeout(double seconds);

}  // namespace kernelscope::emulator
