// Generates the checks for one function's loops, calls, traps and barriers.
#pragma once

#include "emulator/guard/access_checks.h"
#include "emulator/guard/calls.h"

namespace kernelscope::emulator::guard {

/// The choices that depend on the whole kernel that a function is part of, and not on the function alone.
struct Policy {
  bool watches_warps = false;  // whether to check for a deadlock between the lanes of a warp
  /// A barrier with a thread count waits even for threads that have exited. So in a kernel that has one, a thread must
  /// not exit early after a bad access, or the others would wait for ever.
  bool has_counted_barriers = false;
};

/// The hidden arguments that a guarded function gets after its own. Each is the name of a register, without "%ks_", and
/// its size in bits.
inline constexpr std::array<std::pair<const char*, int>, 5> kHiddenArguments{
    {{"regions", 64}, {"serial", 32}, {"dynamic", 32}, {"warp", 32}, {"depth", 32}}};

/// Appends `more` to the last list in parentheses in `text`, or adds such a list if there is none.
std::string append_to_list(std::string text, const std::string& more);

/// PTX for the watchdog. It subtracts `weight`, an estimate of the instructions run, from the thread's countdown. When
/// that runs out, the thread reads the clock, and exits if the launch has passed its time limit.
std::string count_down(Context& context, const Policy& policy, const ptx::Instruction& at, Word weight);

/// A barrier for the whole block, such as __syncthreads().
bool is_block_barrier(const ptx::Instruction& instruction);
/// A barrier that names how many threads it waits for.
bool is_counted_barrier(const ptx::Instruction& instruction);
/// Such as a shuffle or __syncwarp(), which wait for the lanes in their mask.
bool is_warp_operation(const ptx::Instruction& instruction);

void check_control(Context& context, const ptx::Function& function, const CallGraph& calls, const Policy& policy,
                   std::map<std::size_t, Patch>& patches);

}  // namespace kernelscope::emulator::guard
