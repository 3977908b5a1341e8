#pragma once

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

struct LineEnd {
  Vec3f position;
  Rgba8 light;  // added to the picture, times its alpha
};

struct LineSegment {
  LineEnd from;
  LineEnd to;
};

}  // namespace kernelscope
