#pragma once

#include "kernels/fusion/caster.h"

namespace kernelscope::fusion {

enum class Look : std::uint8_t { kShaded, kNormals, kDepth, kIntervals };
enum class Normals : std::uint8_t { kGradient, kDepth };

struct Style {
  Look look = Look::kShaded;
  Normals normals = Normals::kGradient;
  float typical_depth = 1;  // in the middle of the depths' colors
  float voxel_size = 1;

  bool operator==(const Style&) const = default;
};

/// `image` has the size of the cast.
void paint_cast(Device device, const CastView& cast, const Style& style, ImageView<Rgba8> image);

/// The frame's depths, or else its colors, with a border, in a part of `image` that lies within it.
void paint_input(Device device, const DepthView& frame, bool shows_colors, float typical_depth, Position corner,
                 Size size, ImageView<Rgba8> image);

}  // namespace kernelscope::fusion
