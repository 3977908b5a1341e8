// The forms of cudaMemcpy that can read or write a CUDA array.
#include "emulator/cudart/arrays.h"
#include "emulator/cudart/memory.h"
#include "emulator/cudart/streams.h"
#include "emulator/cudart/transfers.h"

namespace kernelscope::emulator::cudart {
namespace {

/// Here and below, x and the extent's width count bytes.
Pitched place_in_array(cudaArray_const_t handle, cudaPos start, cudaExtent extent) {
  const Texture& layout = array_at(handle).layout;
  if (saturating_sum(start.x, extent.width) > layout.row_bytes ||
      saturating_sum(start.y, extent.height) > layout.size[1] ||
      saturating_sum(start.z, extent.depth) > layout.size[2]) {
    const auto text = [](Word x, Word y, Word z) {
      return std::to_string(x) + " x " + std::to_string(y) + " x " + std::to_string(z);
    };
    throw Fault(Finding::Kind::kOutOfBounds, "a copy of " + text(extent.width, extent.height, extent.depth) +
                                                 " bytes goes past the edge of a CUDA array, which has " +
                                                 text(layout.row_bytes, layout.size[1], layout.size[2]));
  }
  const Word row = (start.z * layout.size[1]) + start.y;
  return {layout.address + (row * layout.row_bytes) + start.x, layout.row_bytes, layout.size[1], true};
}

/// For the oldest calls, which go on from the end of one row into the next. The rows have no padding between them.
Pitched run_in_array(cudaArray_const_t handle, size_t x, size_t y) {
  return place_in_array(handle, {x, y, 0}, {0, 1, 1});
}

/// One end of cudaMemcpy3D. In an array, and only there, `start.x` counts elements.
Pitched place_in(cudaArray_const_t array, const cudaPitchedPtr& memory, cudaPos start, cudaExtent extent) {
  require((array == nullptr) != (memory.ptr == nullptr));
  if (array != nullptr)
    return place_in_array(array, {saturating_product(start.x, array_at(array).element_bytes()), start.y, start.z},
                          extent);
  const Word row = (start.z * memory.ysize) + start.y;
  return {address_of(memory.ptr) + (row * memory.pitch) + start.x, memory.pitch, memory.ysize};
}

}  // namespace

Work copy_work(const cudaMemcpy3DParms& copy) {
  // If an array takes part, the extent's width counts its elements.
  cudaArray_const_t array = copy.srcArray != nullptr ? copy.srcArray : copy.dstArray;
  const Word element_bytes = array != nullptr ? array_at(array).element_bytes() : 1;
  require(copy.dstArray == nullptr || array_at(copy.dstArray).element_bytes() == element_bytes);
  const cudaExtent extent{saturating_product(copy.extent.width, element_bytes), copy.extent.height, copy.extent.depth};
  return copy_work(place_in(copy.dstArray, copy.dstPtr, copy.dstPos, extent),
                   place_in(copy.srcArray, copy.srcPtr, copy.srcPos, extent), extent, copy.kind);
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return api([&] { submit(stream, copy_work(deref(copy))); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return cudaMemcpy3DAsync(copy, nullptr); }

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t row_bytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaExtent extent{row_bytes, rows, 1};
  return api(
      [&] { submit(stream, copy_work(place_in_array(to, {x, y, 0}, extent), pitched(from, pitch), extent, kind)); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t row_bytes,
                                size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, row_bytes, rows, kind, nullptr);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t row_bytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaExtent extent{row_bytes, rows, 1};
  return api(
      [&] { submit(stream, copy_work(pitched(to, pitch), place_in_array(from, {x, y, 0}, extent), extent, kind)); });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t row_bytes,
                                  size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, row_bytes, rows, kind, nullptr);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  const cudaExtent extent{row_bytes, rows, 1};
  return api([&] {
    submit(nullptr, copy_work(place_in_array(to, {to_x, to_y, 0}, extent),
                              place_in_array(from, {from_x, from_y, 0}, extent), extent, kind));
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit(stream, copy_work(run_in_array(to, x, y), pitched(from, bytes), {bytes, 1, 1}, kind)); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyToArrayAsync(to, x, y, from, bytes, kind, nullptr);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] { submit(stream, copy_work(pitched(to, bytes), run_in_array(from, x, y), {bytes, 1, 1}, kind)); });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return cudaMemcpyFromArrayAsync(to, from, x, y, bytes, kind, nullptr);
}

PER_THREAD_NAME(cudaMemcpy3DAsync, ptsz);
PER_THREAD_NAME(cudaMemcpy2DToArrayAsync, ptsz);
PER_THREAD_NAME(cudaMemcpy2DFromArrayAsync, ptsz);
PER_THREAD_NAME(cudaMemcpyToArrayAsync, ptsz);
PER_THREAD_NAME(cudaMemcpyFromArrayAsync, ptsz);
PER_THREAD_NAME(cudaMemcpy3D, ptds);
PER_THREAD_NAME(cudaMemcpy2DToArray, ptds);
PER_THREAD_NAME(cudaMemcpy2DFromArray, ptds);
PER_THREAD_NAME(cudaMemcpy2DArrayToArray, ptds);
PER_THREAD_NAME(cudaMemcpyToArray, ptds);
PER_THREAD_NAME(cudaMemcpyFromArray, ptds);

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
