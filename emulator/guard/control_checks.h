// Writes the checks of one function's loops, calls, traps and barriers.
#pragma once

#include "emulator/guard/access_checks.h"
#include "emulator/guard/calls.h"

namespace kernelscope::emulator::guard {

/// What depends on the other functions of the module.
struct Policy {
  bool watches_warps = false;
  /// A barrier with a count waits even for threads that have ended. Where there is one, a bad access ends no thread
  /// early.
  bool has_counted_barriers = false;
};

/// What a guarded function gets from its caller after its own arguments: a register's name without "%ks_", and its
/// bits.
inline constexpr std::array<std::pair<const char*, int>, 5> kPassedOn{
    {{"regions", 64}, {"serial", 32}, {"dynamic", 32}, {"warp", 32}, {"depth", 32}}};

/// Adds `more` to the end of the last list in brackets.
std::string extended(std::string text, const std::string& more);

/// Takes `weight` from the countdown and, if that runs out, ends the thread unless the launch still has time.
std::string count_down(Context& context, const Policy& policy, const ptx::Instruction& at, Word weight);

bool is_block_barrier(const ptx::Instruction& instruction);
bool is_counted_barrier(const ptx::Instruction& instruction);
/// Such as a shuffle or __syncwarp(), which wait for the lanes in their mask.
bool is_warp_operation(const ptx::Instruction& instruction);

void check_control(Context& context, const ptx::Function& function, const CallGraph& calls, const Policy& policy,
                   std::map<std::size_t, Patch>& patches);

}  // namespace kernelscope::emulator::guard
