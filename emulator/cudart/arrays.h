// A CUDA array is memory for textures, whose layout a program cannot see. Here it is row after row, with no padding.
#pragma once

#include "emulator/cudart/api.h"

namespace kernelscope::emulator::cudart {

inline constexpr int kMaxTexture1D = 131072;
inline constexpr std::array<int, 2> kMaxTexture2D{131072, 65536};
inline constexpr int kMaxTexture3D = 16384;
inline constexpr int kMaxLayerSize = 32768;  // also that of a cubemap's face
inline constexpr int kMaxLayers = 2048;
inline constexpr int kMaxLinearTexture = 1 << 28;

inline Word texel_bytes(const Texture& texture) {
  return static_cast<Word>(texture.channel.bytes()) * texture.channels;
}

struct Array {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  // as it was asked for, with 0 along the axes that it lacks
  unsigned flags = 0;
  Texture layout;

  [[nodiscard]] Word element_bytes() const { return texel_bytes(layout); }
};

const Array& array_at(cudaArray_const_t handle);

/// A texture with that type and number of channels, and nothing else filled in.
Texture texture_of_format(const cudaChannelFormatDesc& format);

}  // namespace kernelscope::emulator::cudart
