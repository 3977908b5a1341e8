// Describes the card. CUDA has two ways to ask for most of its properties, and one table answers both.
#include <cstdio>

#include "emulator/cudart/arrays.h"
#include "emulator/cudart/memory.h"

namespace kernelscope::emulator::cudart {
namespace {

// The emulator has no clocks, bus or cache. These are those of an ordinary card, since programs divide by them.
constexpr int kClockKilohertz = 1'500'000;
constexpr int kMemoryClockKilohertz = 7'000'000;
constexpr int kMemoryBusBits = 256;
constexpr int kL2CacheBytes = 4 << 20;

/// What the table leaves out is 0, which means that the card lacks the feature.
class Description {
 public:
  Description() {
    describe_card(machine().card);
    describe_features();
    describe_textures();
    describe_surfaces();
    describe_old_fields();
  }

  [[nodiscard]] const cudaDeviceProp& properties() const { return p_; }
  [[nodiscard]] int attribute(cudaDeviceAttr which) const {
    require(which > 0 && which < cudaDevAttrMax);
    return attributes_.contains(which) ? attributes_.at(which) : 0;
  }

 private:
  template <typename Field>
  void set(Field& field, cudaDeviceAttr attribute, int value) {
    field = attributes_[attribute] = value;
  }

  void describe_card(const Card& card) {
    std::snprintf(p_.name, sizeof(p_.name), "kernelscope emulator (sm_%d)", card.architecture);
    p_.totalGlobalMem = total_memory();
    set(p_.major, cudaDevAttrComputeCapabilityMajor, card.architecture / 10);
    set(p_.minor, cudaDevAttrComputeCapabilityMinor, card.architecture % 10);
    set(p_.multiProcessorCount, cudaDevAttrMultiProcessorCount, card.multiprocessors);
    set(p_.warpSize, cudaDevAttrWarpSize, kWarpSize);
    set(p_.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock, kMaxBlockThreads);
    set(p_.maxThreadsDim[0], cudaDevAttrMaxBlockDimX, kMaxBlock[0]);
    set(p_.maxThreadsDim[1], cudaDevAttrMaxBlockDimY, kMaxBlock[1]);
    set(p_.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ, kMaxBlock[2]);
    set(p_.maxGridSize[0], cudaDevAttrMaxGridDimX, kMaxGrid[0]);
    set(p_.maxGridSize[1], cudaDevAttrMaxGridDimY, kMaxGrid[1]);
    set(p_.maxGridSize[2], cudaDevAttrMaxGridDimZ, kMaxGrid[2]);
    set(p_.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor, card.threads_per_multiprocessor);
    set(p_.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor, card.blocks_per_multiprocessor);
    set(p_.regsPerBlock, cudaDevAttrMaxRegistersPerBlock, kRegistersPerMultiprocessor);
    set(p_.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor, kRegistersPerMultiprocessor);
    set(p_.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock, kDefaultSharedBytes);
    set(p_.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin, card.max_shared_bytes());
    set(p_.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
        card.shared_kib_per_multiprocessor << 10);
    set(p_.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock, card.reserved_shared_bytes());
    set(p_.totalConstMem, cudaDevAttrTotalConstantMemory, 64 << 10);
    set(p_.memPitch, cudaDevAttrMaxPitch, 0x7FFFFFFF);
    set(p_.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth, kMemoryBusBits);
    set(p_.l2CacheSize, cudaDevAttrL2CacheSize, kL2CacheBytes);
    if (card.architecture < 80) return;
    set(p_.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize, kL2CacheBytes / 2);
    set(p_.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize, 128 << 20);
  }

  void describe_features() {
    set(p_.unifiedAddressing, cudaDevAttrUnifiedAddressing, 1);
    set(p_.managedMemory, cudaDevAttrManagedMemory, 1);
    set(p_.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess, 1);
    set(p_.canMapHostMemory, cudaDevAttrCanMapHostMemory, 1);
    set(p_.hostRegisterSupported, cudaDevAttrHostRegisterSupported, 1);
    set(p_.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem, 1);
    set(p_.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported, 1);
    set(p_.cooperativeLaunch, cudaDevAttrCooperativeLaunch, 1);
    set(p_.concurrentKernels, cudaDevAttrConcurrentKernels, 1);
    set(p_.asyncEngineCount, cudaDevAttrAsyncEngineCount, 2);
    set(p_.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported, 1);
    set(p_.computePreemptionSupported, cudaDevAttrComputePreemptionSupported, 1);
    set(p_.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported, 1);
    set(p_.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported, 1);
  }

  void describe_textures() {
    set(p_.textureAlignment, cudaDevAttrTextureAlignment, kTextureAlignment);
    set(p_.texturePitchAlignment, cudaDevAttrTexturePitchAlignment, kTexturePitchAlignment);
    set(p_.maxTexture1D, cudaDevAttrMaxTexture1DWidth, kMaxTexture1D);
    set(p_.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth, kMaxTexture2D[0]);
    set(p_.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight, kMaxTexture2D[1]);
    set(p_.maxTexture2DLinear[0], cudaDevAttrMaxTexture2DLinearWidth, kMaxTexture2D[0]);
    set(p_.maxTexture2DLinear[1], cudaDevAttrMaxTexture2DLinearHeight, kMaxTexture2D[1]);
    set(p_.maxTexture2DLinear[2], cudaDevAttrMaxTexture2DLinearPitch, (2 << 20) - kTexturePitchAlignment);
    set(p_.maxTexture2DGather[0], cudaDevAttrMaxTexture2DGatherWidth, kMaxLayerSize);
    set(p_.maxTexture2DGather[1], cudaDevAttrMaxTexture2DGatherHeight, kMaxLayerSize);
    set(p_.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth, kMaxTexture3D);
    set(p_.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight, kMaxTexture3D);
    set(p_.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth, kMaxTexture3D);
    set(p_.maxTexture1DLayered[0], cudaDevAttrMaxTexture1DLayeredWidth, kMaxLayerSize);
    set(p_.maxTexture1DLayered[1], cudaDevAttrMaxTexture1DLayeredLayers, kMaxLayers);
    set(p_.maxTexture2DLayered[0], cudaDevAttrMaxTexture2DLayeredWidth, kMaxLayerSize);
    set(p_.maxTexture2DLayered[1], cudaDevAttrMaxTexture2DLayeredHeight, kMaxLayerSize);
    set(p_.maxTexture2DLayered[2], cudaDevAttrMaxTexture2DLayeredLayers, kMaxLayers);
    set(p_.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth, kMaxLayerSize);
    set(p_.maxTextureCubemapLayered[0], cudaDevAttrMaxTextureCubemapLayeredWidth, kMaxLayerSize);
    set(p_.maxTextureCubemapLayered[1], cudaDevAttrMaxTextureCubemapLayeredLayers, kMaxLayers / 6 * 6);
  }

  void describe_surfaces() {
    set(p_.surfaceAlignment, cudaDevAttrSurfaceAlignment, kTextureAlignment);
    set(p_.maxSurface1D, cudaDevAttrMaxSurface1DWidth, kMaxLayerSize);
    set(p_.maxSurface2D[0], cudaDevAttrMaxSurface2DWidth, kMaxTexture2D[0]);
    set(p_.maxSurface2D[1], cudaDevAttrMaxSurface2DHeight, kMaxTexture2D[1]);
    set(p_.maxSurface3D[0], cudaDevAttrMaxSurface3DWidth, kMaxTexture3D);
    set(p_.maxSurface3D[1], cudaDevAttrMaxSurface3DHeight, kMaxTexture3D);
    set(p_.maxSurface3D[2], cudaDevAttrMaxSurface3DDepth, kMaxTexture3D);
    set(p_.maxSurface1DLayered[0], cudaDevAttrMaxSurface1DLayeredWidth, kMaxLayerSize);
    set(p_.maxSurface1DLayered[1], cudaDevAttrMaxSurface1DLayeredLayers, kMaxLayers);
    set(p_.maxSurface2DLayered[0], cudaDevAttrMaxSurface2DLayeredWidth, kMaxLayerSize);
    set(p_.maxSurface2DLayered[1], cudaDevAttrMaxSurface2DLayeredHeight, kMaxLayerSize);
    set(p_.maxSurface2DLayered[2], cudaDevAttrMaxSurface2DLayeredLayers, kMaxLayers);
    set(p_.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth, kMaxLayerSize);
    set(p_.maxSurfaceCubemapLayered[0], cudaDevAttrMaxSurfaceCubemapLayeredWidth, kMaxLayerSize);
    set(p_.maxSurfaceCubemapLayered[1], cudaDevAttrMaxSurfaceCubemapLayeredLayers, kMaxLayers / 6 * 6);
  }

  /// Since CUDA 13 these are only attributes.
  void describe_old_fields() {
    attributes_[cudaDevAttrClockRate] = kClockKilohertz;
    attributes_[cudaDevAttrMemoryClockRate] = kMemoryClockKilohertz;
    attributes_[cudaDevAttrGpuOverlap] = 1;
    attributes_[cudaDevAttrMaxTexture1DLinearWidth] = kMaxLinearTexture;
    attributes_[cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2;
#if CUDART_VERSION < 13000
    p_.clockRate = attribute(cudaDevAttrClockRate);
    p_.memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
    p_.deviceOverlap = attribute(cudaDevAttrGpuOverlap);
    p_.maxTexture1DLinear = attribute(cudaDevAttrMaxTexture1DLinearWidth);
    p_.singleToDoublePrecisionPerfRatio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
#endif
  }

  cudaDeviceProp p_{};
  std::map<cudaDeviceAttr, int> attributes_;
};

const Description& description_of(int device) {
  require_device(device);
  static const Description& one = *new Description;  // a reset does not change the card
  return one;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api([&] { deref(properties) = description_of(device).properties(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  return api([&] { deref(value) = description_of(device).attribute(which); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
