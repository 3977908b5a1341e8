// The parts of the warp-level operations, such as shuffles, that other instructions and the checks also need.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

enum class Shuffle : std::uint8_t { kUp, kDown, kButterfly, kIndex };

/// Returns the lane that `lane` reads from in a shuffle, and whether the lane that it asked for is in range. If it is
/// not, the lane reads its own value. `distance` and `segments` are the operands b and c of PTX's shfl. Bits 8 to 12 of
/// `segments` mask the lane bits that pick a segment of the warp (CUDA's `width`), and bits 0 to 4 give the furthest
/// lane within a segment.
inline std::pair<int, bool> shuffle_source(Shuffle mode, int lane, int distance, int segments) {
  distance &= 31;
  const int segment = (segments >> 8) & 31;
  const int limit = (lane & segment) | (segments & 31 & ~segment);
  int source = (lane & segment) | (distance & ~segment);
  if (mode == Shuffle::kUp) source = lane - distance;
  if (mode == Shuffle::kDown) source = lane + distance;
  if (mode == Shuffle::kButterfly) source = lane ^ distance;
  const bool is_valid = mode == Shuffle::kUp ? source >= limit : source <= limit;
  return {is_valid ? source : lane, is_valid};
}

/// bar.warp.sync, which is __syncwarp.
void decode_warp_barrier(Decoder& d);

/// Emits an operation that runs once the whole warp has reached it, as a matrix instruction does.
void emit_for_whole_warp(Decoder& d, std::function<void(Warp&, Mask)> action);

}  // namespace kernelscope::emulator
