// What other families need of the operations in which a warp's lanes work together.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// bar.warp.sync, which is __syncwarp.
void decode_warp_barrier(Decoder& d);

/// Emits an operation that runs once the whole warp has reached it, as a matrix instruction does.
void emit_for_whole_warp(Decoder& d, std::function<void(Warp&, Mask)> action);

}  // namespace kernelscope::emulator
