// The modifiers that say how an access is ordered against those of other threads.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// Takes .relaxed, .acquire and the like, with their scope. Returns whether there were any, which means that threads
/// communicate through this access.
bool take_memory_order(Decoder& d);

/// Takes the hints for the caches, which change no result. `operands` is how many the instruction has without a hint's.
void take_cache_hints(Decoder& d, std::size_t operands);

/// A GPU's warps run side by side, and a program that lacks a barrier often works there because of that. Here they run
/// one after another, so before a kernel changes between reading and writing shared memory, this lets the others catch
/// up.
void keep_warps_in_step(Decoder& d, Space space, bool writes);

/// cp.async.mbarrier.arrive, which tells a barrier in shared memory when the copies so far have ended.
void decode_copy_arrival(Decoder& d);
/// Tells such a barrier that a bulk copy has delivered so many bytes.
void emit_delivery(Decoder& d, std::size_t barrier_operand, Value bytes);

/// Emits an operation that waits for the block's turn, if the address is one that other blocks can see.
void emit_take_turn(Decoder& d, const Address& address);
/// The same, whatever the addresses.
void emit_take_turn(Decoder& d);

}  // namespace kernelscope::emulator
