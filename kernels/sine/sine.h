// A travelling wave on a square grid. Vertex (x, y) is (u, h, v, 1), with u = 2x/N - 1, v = 2y/N - 1 and
// h = sin(Fu + t) cos(Fv + t) / 2.
#pragma once

#include <span>

#include "kernels/runtime/device.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

struct Wave {
  int grid = 256;       // N
  float frequency = 4;  // F
};

/// `vertices` are N × N, on `device`.
void sine_wave(Device device, Kernel kernel, const Wave& wave, double time, std::span<Vec4f> vertices);

/// (u, h, v).
Vec3d reference_vertex(const Wave& wave, double time, int x, int y);

}  // namespace kernelscope
