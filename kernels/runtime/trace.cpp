#include "kernels/runtime/trace.h"

#if KERNELSCOPE_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace kernelscope {

#if KERNELSCOPE_CUDA
TraceRange::TraceRange(const char* name) { nvtxRangePushA(name); }
TraceRange::~TraceRange() { nvtxRangePop(); }
#else
TraceRange::TraceRange(const char* /*name*/) {}
TraceRange::~TraceRange() = default;
#endif

}  // namespace kernelscope
