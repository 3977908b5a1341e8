// The forms of cudaMemcpy between pointers and symbols. Each is its asynchronous form on the default stream.
#include "emulator/cudart/modules.h"
#include "emulator/cudart/streams.h"
#include "emulator/cudart/transfers.h"

namespace kernelscope::emulator::cudart {
namespace {

/// `usual_kind` is the direction of a copy between the variable and the host.
void* place_in_variable(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind,
                        cudaMemcpyKind usual_kind) {
  const Region variable = variable_at(symbol);
  require(kind == usual_kind || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (!variable.holds(variable.address + offset, bytes))
    throw Fault(Finding::Kind::kOutOfBounds, describe_overrun("a copy", bytes, offset, variable.name, variable.size));
  return pointer_to(variable.address + offset);
}

}  // namespace

Work copy_work(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_work(pitched(to, bytes), pitched(from, bytes), {bytes, 1, 1}, kind);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit(stream, copy_work(to, from, bytes, kind)); });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return api(
      [&] { submit(stream, copy_work(pitched(to, to_pitch), pitched(from, from_pitch), {row_bytes, rows, 1}, kind)); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                         cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, kind, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return api([&] {
    require_device(to_device);
    require_device(from_device);
    submit(stream, copy_work(to, from, bytes, cudaMemcpyDeviceToDevice));
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] {
    void* to = place_in_variable(symbol, offset, bytes, kind, cudaMemcpyHostToDevice);
    submit(stream, copy_work(to, from, bytes, kind));
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return api([&] {
    const void* from = place_in_variable(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost);
    submit(stream, copy_work(to, from, bytes, kind));
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr);
}

PER_THREAD_NAME(cudaMemcpyAsync, ptsz);
PER_THREAD_NAME(cudaMemcpy2DAsync, ptsz);
PER_THREAD_NAME(cudaMemcpyToSymbolAsync, ptsz);
PER_THREAD_NAME(cudaMemcpyFromSymbolAsync, ptsz);
PER_THREAD_NAME(cudaMemcpy, ptds);
PER_THREAD_NAME(cudaMemcpy2D, ptds);
PER_THREAD_NAME(cudaMemcpyToSymbol, ptds);
PER_THREAD_NAME(cudaMemcpyFromSymbol, ptds);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
