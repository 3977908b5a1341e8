// The operations that move a warp's data between registers and memory. Op::r has the address and then the values, and
// Op::value is added to the address.
#pragma once

#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {

/// `bytes` is the size of one element; Op::count says whether there are 1, 2 or 4.
Handler access_handler(Access access, Space space, int bytes);

/// Reads 4 or 8 bytes of a kernel's parameters, at a fixed place that the decoder has checked.
Handler parameter_handler(int bytes);

}  // namespace kernelscope::emulator
