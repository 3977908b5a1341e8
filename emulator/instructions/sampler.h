// Reads a texture as the texture unit does: it applies the addressing mode, and interpolates between texels.
#pragma once

#include "emulator/machine/machine.h"

namespace kernelscope::emulator {

/// The bits of four channels, each a float or an integer of 32 bits.
using Texel = std::array<std::uint32_t, 4>;

class Sampler {
 public:
  Sampler(const Texture& texture, const Memory& memory, int lane) : texture_(&texture), memory_(&memory), lane_(lane) {}

  /// At whole coordinates.
  [[nodiscard]] Texel fetch(std::array<int, 3> position, int axes) const;
  [[nodiscard]] Texel sample(std::array<float, 3> coordinates, int axes, int layer) const;
  [[nodiscard]] Texel sample_cube(std::array<float, 3> direction, int layer) const;
  /// One channel of each of the four texels that interpolation would use.
  [[nodiscard]] Texel gather(std::array<float, 3> coordinates, int channel, int layer) const;

 private:
  /// The texel before a coordinate, and the weight of the one after.
  struct Between {
    int first;
    double weight;
  };

  [[nodiscard]] Between place(float coordinate, int axis, bool is_filtered) const;
  [[nodiscard]] Texture::Addressing addressing(int axis) const;
  [[nodiscard]] std::uint32_t convert(Word bits) const;

  const Texture* texture_;
  const Memory* memory_;
  int lane_;
};

}  // namespace kernelscope::emulator
