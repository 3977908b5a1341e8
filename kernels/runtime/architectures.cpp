#include "kernels/runtime/architectures.h"

namespace kernelscope {

int oldest_architecture() { return KERNELSCOPE_OLDEST_ARCHITECTURE; }

}  // namespace kernelscope
