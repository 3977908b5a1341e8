// The emulator cannot share memory with OpenGL. A program that asks is told so, and can copy through the host instead.
#include "emulator/cudart/api.h"

namespace kernelscope::emulator::cudart {
namespace {

cudaError_t fail_with(cudaError_t code) {
  return api([&] { throw Error(code); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

// CUDA's header for these two needs OpenGL's, so the types are spelled as the integers that they are.

cudaError_t cudaGLGetDevices(unsigned* count, int* /*devices*/, unsigned /*capacity*/, int /*which*/) {
  if (count != nullptr) *count = 0;
  return fail_with(cudaErrorNoDevice);
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* /*resource*/, unsigned /*buffer*/,
                                         unsigned /*flags*/) {
  return fail_with(cudaErrorNotSupported);
}

cudaError_t cudaGraphicsMapResources(int /*count*/, cudaGraphicsResource_t* /*resources*/, cudaStream_t /*stream*/) {
  return fail_with(cudaErrorNotSupported);
}

cudaError_t cudaGraphicsUnmapResources(int /*count*/, cudaGraphicsResource_t* /*resources*/, cudaStream_t /*stream*/) {
  return fail_with(cudaErrorNotSupported);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** /*pointer*/, size_t* /*bytes*/,
                                                 cudaGraphicsResource_t /*resource*/) {
  return fail_with(cudaErrorNotSupported);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t /*resource*/) {
  return fail_with(cudaErrorNotSupported);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
