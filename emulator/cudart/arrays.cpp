// Allocates CUDA arrays, and reads the descriptions of their channels.
#include "emulator/cudart/arrays.h"

#include <algorithm>

#include "emulator/analysis/unwritten_memory.h"
#include "emulator/cudart/memory.h"

namespace kernelscope::emulator::cudart {
namespace {

constexpr Word kCubeFaces = 6;

auto& arrays() { return device_state<Handles<cudaArray_const_t, Array>>(); }

Type::Kind kind_of(cudaChannelFormatKind kind) {
  switch (kind) {
    case cudaChannelFormatKindSigned: return Type::Kind::kSigned;
    case cudaChannelFormatKindUnsigned: return Type::Kind::kUnsigned;
    case cudaChannelFormatKindFloat: return Type::Kind::kFloat;
    case cudaChannelFormatKindNone: throw Error(cudaErrorInvalidChannelDescriptor);
    default: throw Unsupported("the emulator's textures hold only signed, unsigned and float channels");
  }
}

bool is_within(cudaExtent extent, Word width, Word height, Word depth) {
  return extent.width > 0 && extent.width <= width && extent.height <= height && extent.depth <= depth;
}

bool is_valid(cudaExtent extent, unsigned flags) {
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayCubemap) != 0) {
    return extent.width == extent.height && extent.depth > 0 && extent.depth % kCubeFaces == 0 &&
           is_within(extent, kMaxLayerSize, kMaxLayerSize, is_layered ? kMaxLayers : kCubeFaces);
  }
  if (is_layered) return extent.depth > 0 && is_within(extent, kMaxLayerSize, kMaxLayerSize, kMaxLayers);
  if (extent.depth > 0) return extent.height > 0 && is_within(extent, kMaxTexture3D, kMaxTexture3D, kMaxTexture3D);
  return is_within(extent, kMaxTexture2D[0], kMaxTexture2D[1], 0);
}

Array make_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    throw Unsupported("cudaMalloc3DArray: the emulator has no sparse or deferred arrays");
  require_flags(flags, cudaArrayLayered | cudaArrayCubemap | cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  Texture layout = texture_of_format(format);
  require(is_valid(extent, flags));
  const auto at_least_one = [](size_t size) { return std::max(static_cast<unsigned>(size), 1U); };
  layout.size = {at_least_one(extent.width), at_least_one(extent.height), at_least_one(extent.depth)};
  layout.row_bytes = extent.width * texel_bytes(layout);
  if ((flags & cudaArrayLayered) != 0) layout.shape = Texture::Shape::kLayered;
  if ((flags & cudaArrayCubemap) != 0) layout.shape = Texture::Shape::kCube;
  layout.address = address_of(allocate(Region::Kind::kDevice, volume_of(layout.size) * texel_bytes(layout)));
  analyzer().unwritten().remove(layout.address);  // the writes to a surface are not followed
  return {format, extent, flags, layout};
}

}  // namespace

const Array& array_at(cudaArray_const_t handle) { return arrays().at(handle); }

Texture texture_of_format(const cudaChannelFormatDesc& format) {
  const Type channel{kind_of(format.f), format.x};
  const bool has_valid_size = format.x == 32 || format.x == 16 || (format.x == 8 && channel.is_integer());
  // There are one, two or four channels, all of one size.
  const bool has_valid_rest =
      (format.y == 0 || format.y == format.x) && (format.z == 0 || format.z == format.y) && format.w == format.z;
  require(has_valid_size && has_valid_rest, cudaErrorInvalidChannelDescriptor);
  return {.channel = channel, .channels = (format.x + format.y + format.z + format.w) / format.x};
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return api([&] {
    deref(array) = nullptr;
    *array = const_cast<cudaArray_t>(arrays().add(make_array(deref(format), extent, flags)));
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api([&] {
    if (array == nullptr) return;
    free_on_device(pointer_to(array_at(array).layout.address));
    arrays().remove(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api([&] { deref(format) = array_at(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
  return api([&] {
    const Array& array = array_at(handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* /*array*/, const cudaChannelFormatDesc* /*format*/,
                                     cudaExtent /*extent*/, unsigned /*levels*/, unsigned /*flags*/) {
  return api([] { throw Unsupported("cudaMallocMipmappedArray: the emulator has no mipmaps"); });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* /*array*/, cudaMipmappedArray_const_t /*mipmap*/,
                                       unsigned /*level*/) {
  return api([] { throw Unsupported("cudaGetMipmappedArrayLevel: the emulator has no mipmaps"); });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return api([&] { require(mipmap == nullptr); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
