// The ways to count. Each adds to `counts`.
#pragma once

#include "kernels/histogram/histogram.h"

namespace kernelscope {

void count_on_cpu(const ByteRows& bytes, ByteCounts& counts);
void count_tuned(Device device, const ByteRows& bytes, ByteCounts* counts);

}  // namespace kernelscope
