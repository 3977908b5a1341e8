// Stands in for the CUDA runtime and for fsync, so that faults can be met with no GPU and no full disk. The pretended
// GPU's memory is the host's, and its kernels do nothing.
//
// FAULT="FUNCTION STATUS [N]" makes that function return STATUS from its Nth call on. For fsync the status is an errno
// or, if negative, a signal. FAULT="architecture 61" makes the GPU an sm_61 card.
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "app/gl/gl_check.h"
#include "kernels/runtime/architectures.h"
#if KERNELSCOPE_CUDA
#include <cuda_gl_interop.h>
#endif

// The toolkit's headers may rename a function, so its name is expanded first.
#define STAND_IN_FOR_SYMBOL(symbol) __wrap_##symbol
#define STAND_IN(function) STAND_IN_FOR_SYMBOL(function)

namespace {

int status_for(const std::string& function) {
  static std::map<std::string, int> calls;
  const char* fault = std::getenv("FAULT");
  std::string faulty;
  int status = 0;
  int first = 1;
  std::istringstream(fault != nullptr ? fault : "") >> faulty >> status >> first;
  return function == faulty && ++calls[function] >= first ? status : 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): the linker's names
extern "C" int STAND_IN(fsync)(int /*file*/) {
  errno = status_for("fsync");
  if (errno < 0) std::raise(-errno);
  return errno == 0 ? 0 : -1;
}

#if KERNELSCOPE_CUDA

struct cudaGraphicsResource {
  std::vector<std::byte> memory;
};

namespace {

constexpr std::size_t kGpuBytes = std::size_t{1} << 30U;

/// As on a real GPU, every call fails after an illegal address.
cudaError_t outcome(const char* function = "") {
  static int lost = 0;
  const int status = lost != 0 ? lost : status_for(function);
  if (status == cudaErrorIllegalAddress) lost = status;
  return static_cast<cudaError_t>(status);
}

cudaError_t allocate(const char* function, void** memory, std::size_t bytes) {
  const cudaError_t status = outcome(function);
  if (status == cudaSuccess) *memory = std::calloc(bytes, 1);
  return status;
}

}  // namespace

extern "C" {

cudaError_t STAND_IN(cudaGetDeviceCount)(int* count) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);  // a real GPU must not be sent kernels with the host's pointers
  *count = 1;
  return outcome();
}

cudaError_t STAND_IN(cudaGetDeviceProperties)(cudaDeviceProp* properties, int /*ordinal*/) {
  *properties = {.name = "Pretended GPU"};
  properties->totalGlobalMem = kGpuBytes;
  properties->multiProcessorCount = 1;
  const int wanted = status_for("architecture");
  const int architecture = wanted != 0 ? wanted : kernelscope::oldest_architecture();
  properties->major = architecture / 10;
  properties->minor = architecture % 10;
  return outcome();
}

cudaError_t STAND_IN(cudaMemGetInfo)(std::size_t* free, std::size_t* total) {
  *free = *total = kGpuBytes;
  return outcome();
}

cudaError_t STAND_IN(cudaDeviceGetAttribute)(int* /*value*/, cudaDeviceAttr /*attribute*/, int /*ordinal*/) {
  return outcome();
}
cudaError_t STAND_IN(cudaSetDevice)(int /*ordinal*/) { return outcome("cudaSetDevice"); }
cudaError_t STAND_IN(cudaDeviceSynchronize)() { return outcome("cudaDeviceSynchronize"); }
cudaError_t STAND_IN(cudaGetLastError)() { return outcome(); }
cudaError_t STAND_IN(cudaEventCreate)(cudaEvent_t* /*event*/) { return outcome(); }
cudaError_t STAND_IN(cudaMalloc)(void** memory, std::size_t bytes) { return allocate("cudaMalloc", memory, bytes); }
cudaError_t STAND_IN(cudaMallocHost)(void** memory, std::size_t bytes) {
  return allocate("cudaMallocHost", memory, bytes);
}

cudaError_t STAND_IN(cudaFree)(void* memory) {
  std::free(memory);
  return outcome();
}

cudaError_t STAND_IN(cudaFreeHost)(void* memory) { return cudaFree(memory); }

cudaError_t STAND_IN(cudaMemcpy)(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/) {
  std::memcpy(to, from, bytes);
  return outcome();
}

cudaError_t STAND_IN(cudaMemcpy2D)(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
                                   std::size_t row_bytes, std::size_t rows, cudaMemcpyKind /*kind*/) {
  for (std::size_t row = 0; row < rows; ++row)
    std::memcpy(static_cast<char*>(to) + (row * to_stride), static_cast<const char*>(from) + (row * from_stride),
                row_bytes);
  return outcome();
}

cudaError_t STAND_IN(cudaMemsetAsync)(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  std::memset(to, value, bytes);
  return outcome();
}

cudaError_t STAND_IN(cudaGraphicsGLRegisterBuffer)(cudaGraphicsResource** resource, GLuint buffer, unsigned /*flags*/) {
  GLint bytes = 0;
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  const cudaError_t status = outcome("cudaGraphicsGLRegisterBuffer");
  if (status == cudaSuccess) *resource = new cudaGraphicsResource{std::vector<std::byte>(bytes)};
  return status;
}

cudaError_t STAND_IN(cudaGraphicsUnregisterResource)(cudaGraphicsResource* resource) {
  delete resource;
  return outcome();
}

cudaError_t STAND_IN(cudaGraphicsResourceGetMappedPointer)(void** memory, std::size_t* bytes,
                                                           cudaGraphicsResource* resource) {
  *memory = resource->memory.data();
  *bytes = resource->memory.size();
  return outcome();
}

cudaError_t STAND_IN(cudaGraphicsMapResources)(int /*count*/, cudaGraphicsResource** /*resources*/,
                                               cudaStream_t /*stream*/) {
  return outcome();
}
cudaError_t STAND_IN(cudaGraphicsUnmapResources)(int /*count*/, cudaGraphicsResource** /*resources*/,
                                                 cudaStream_t /*stream*/) {
  return outcome();
}

}  // extern "C"

#endif
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
