// The forms of cudaMemset.
#include "emulator/cudart/memory.h"
#include "emulator/cudart/streams.h"
#include "emulator/cudart/transfers.h"

namespace kernelscope::emulator::cudart {

Work memset_work(const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  const cudaExtent extent{saturating_product(fill.width, fill.elementSize), fill.height, 1};
  return memset_work(pitched(fill.dst, fill.pitch), extent, fill.value, fill.elementSize);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return api([&] { submit(stream, memset_work({address_of(to.ptr), to.pitch, to.ysize}, extent, value)); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t row_bytes, size_t rows, cudaStream_t stream) {
  return cudaMemset3DAsync({to, pitch, row_bytes, rows}, value, {row_bytes, rows, 1}, stream);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return cudaMemset3DAsync(to, value, extent, nullptr);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t row_bytes, size_t rows) {
  return cudaMemset2DAsync(to, pitch, value, row_bytes, rows, nullptr);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemsetAsync(to, value, bytes, nullptr); }

PER_THREAD_NAME(cudaMemset3DAsync, ptsz);
PER_THREAD_NAME(cudaMemset2DAsync, ptsz);
PER_THREAD_NAME(cudaMemsetAsync, ptsz);
PER_THREAD_NAME(cudaMemset3D, ptds);
PER_THREAD_NAME(cudaMemset2D, ptds);
PER_THREAD_NAME(cudaMemset, ptds);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
