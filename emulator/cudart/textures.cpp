// Creates texture objects and surface objects from CUDA's descriptions of them.
#include <algorithm>
#include <utility>

#include "emulator/cudart/arrays.h"
#include "emulator/cudart/memory.h"

namespace kernelscope::emulator::cudart {
namespace {

struct TextureDescription {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

struct Objects {
  Handles<cudaTextureObject_t, TextureDescription, cudaErrorInvalidValue> textures;
  Handles<cudaSurfaceObject_t, cudaResourceDesc, cudaErrorInvalidValue> surfaces;
};

Objects& objects() { return device_state<Objects>(); }

Texture texture_in_memory(const void* pointer, const cudaChannelFormatDesc& format) {
  Texture texture = texture_of_format(format);
  texture.address = address_of(pointer);
  require(region_holding(pointer) != nullptr && texture.address % kTextureAlignment == 0);
  return texture;
}

Texture texture_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return array_at(resource.res.array.array).layout;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    throw Unsupported("cudaCreateTextureObject: the emulator has no mipmaps");
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    Texture texture = texture_in_memory(linear.devPtr, linear.desc);
    const Word texels = linear.sizeInBytes / texel_bytes(texture);
    require(texels <= kMaxLinearTexture);
    texture.size[0] = static_cast<unsigned>(texels);
    texture.row_bytes = linear.sizeInBytes;
    texture.is_linear_memory = true;
    return texture;
  }
  require(resource.resType == cudaResourceTypePitch2D);
  const auto& image = resource.res.pitch2D;
  Texture texture = texture_in_memory(image.devPtr, image.desc);
  require(image.width > 0 && std::cmp_less_equal(image.width, kMaxTexture2D[0]));
  require(image.height > 0 && std::cmp_less_equal(image.height, kMaxTexture2D[1]));
  require(image.pitchInBytes % kTexturePitchAlignment == 0 && image.pitchInBytes >= image.width * texel_bytes(texture));
  texture.size = {static_cast<unsigned>(image.width), static_cast<unsigned>(image.height), 1};
  texture.row_bytes = image.pitchInBytes;
  return texture;
}

Texture::Addressing addressing_of(cudaTextureAddressMode mode) {
  switch (mode) {
    case cudaAddressModeWrap: return Texture::Addressing::kWrap;
    case cudaAddressModeClamp: return Texture::Addressing::kClamp;
    case cudaAddressModeMirror: return Texture::Addressing::kMirror;
    case cudaAddressModeBorder: return Texture::Addressing::kBorder;
    default: throw Error(cudaErrorInvalidValue);
  }
}

void apply(const cudaTextureDesc& sampling, Texture& texture) {
  if (sampling.sRGB != 0)
    throw Unsupported("cudaCreateTextureObject: the emulator's textures do not convert from sRGB");
  if (sampling.seamlessCubemap != 0)
    throw Unsupported("cudaCreateTextureObject: the emulator has no seamless cubemaps");
  texture.reads_normalized_floats = sampling.readMode == cudaReadModeNormalizedFloat && texture.channel.is_integer();
  require(!texture.reads_normalized_floats || texture.channel.bits < 32, cudaErrorInvalidNormSetting);
  if (texture.is_linear_memory) return;  // it is only ever read by index
  texture.is_filtered = sampling.filterMode == cudaFilterModeLinear;
  require(!texture.is_filtered || texture.channel.is_float() || texture.reads_normalized_floats,
          cudaErrorInvalidFilterSetting);
  texture.has_normalized_coordinates = sampling.normalizedCoords != 0;
  std::ranges::transform(sampling.addressMode, texture.addressing.begin(), addressing_of);
  std::ranges::copy(sampling.borderColor, texture.border.begin());
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return api([&] {
    if (view != nullptr) throw Unsupported("cudaCreateTextureObject: the emulator has no resource views");
    Texture texture = texture_of(deref(resource));
    apply(deref(sampling), texture);
    deref(object) = objects().textures.add({*resource, *sampling});
    machine().textures[*object] = texture;
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return api([&] {
    if (object != 0) objects().textures.remove(object);
    machine().textures.erase(object);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t object) {
  return api([&] { deref(resource) = objects().textures.at(object).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return api([&] { deref(sampling) = objects().textures.at(object).sampling; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return api([&] {
    require(deref(resource).resType == cudaResourceTypeArray);
    // CUDA's manual asks for cudaArraySurfaceLoadStore here, but today's cards do without it.
    const Texture& layout = array_at(resource->res.array.array).layout;
    deref(object) = objects().surfaces.add(*resource);
    machine().textures[*object] = layout;
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return api([&] {
    if (object != 0) objects().surfaces.remove(object);
    machine().textures.erase(object);
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t object) {
  return api([&] { deref(resource) = objects().surfaces.at(object); });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart
