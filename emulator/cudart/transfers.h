// Every copy and memset acts on a box of bytes: so many slices of so many rows. This checks the box, and moves the
// bytes.
#pragma once

#include "emulator/cudart/work.h"

namespace kernelscope::emulator::cudart {

/// Where a box starts, and how the memory around it is laid out.
struct Pitched {
  Word address = 0;
  Word pitch = 0;       // bytes from one row to the next
  Word slice_rows = 0;  // rows from one slice to the next
  bool is_array = false;
};

inline Pitched pitched(const void* pointer, Word pitch) { return {address_of(pointer), pitch}; }

/// The extent's width counts bytes. Both throw a Fault if the box leaves its allocation.
Work copy_work(const Pitched& to, const Pitched& from, cudaExtent extent, cudaMemcpyKind kind);
/// Fills the box with the low `element_bytes` of `value`.
Work memset_work(const Pitched& to, cudaExtent extent, unsigned value, unsigned element_bytes = 1);

}  // namespace kernelscope::emulator::cudart
