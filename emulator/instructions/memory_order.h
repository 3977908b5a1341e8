// The modifiers that say how an access is ordered against those of other threads.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// Takes .relaxed, .acquire and the like, with their scope. Returns whether there were any, which means that threads
/// communicate through this access.
bool take_memory_order(Decoder& d);

/// Takes the cache hints, which change no result. `operands` is the number of operands that the instruction has without
/// the one that .L2::cache_hint adds.
void take_cache_hints(Decoder& d, std::size_t operands);

/// On a GPU the warps of a block advance at about the same pace, so a program that lacks a barrier often works there by
/// luck. The emulator runs one warp after another. To give similar results, this lets the other warps catch up wherever
/// a kernel changes between reading and writing shared memory.
void keep_warps_in_step(Decoder& d, Space space, bool writes);

/// cp.async.mbarrier.arrive, which arrives at an mbarrier once the thread's earlier asynchronous copies have completed.
void decode_copy_arrival(Decoder& d);
/// Tells an mbarrier that a bulk copy has delivered `bytes`. PTX calls this a complete-tx operation.
void emit_delivery(Decoder& d, std::size_t barrier_operand, Value bytes);

/// Emits an operation that waits for the block's turn (see BlockQueue), if the address is one that other blocks can
/// see.
void emit_take_turn(Decoder& d, const Address& address);
/// The same, whatever the addresses.
void emit_take_turn(Decoder& d);

}  // namespace kernelscope::emulator
