// Triangles that share their vertices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/runtime/image.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {

struct MeshVertex {
  Vec3f position;
  Vec3f normal;

  bool operator==(const MeshVertex&) const = default;
};

/// Anticlockwise, seen from outside.
using MeshTriangle = std::array<std::uint32_t, 3>;

struct MeshSize {
  std::size_t vertices = 0;
  std::size_t triangles = 0;

  bool operator==(const MeshSize&) const = default;
};

/// In a device's memory.
struct MeshView {
  std::span<MeshVertex> vertices;
  std::span<MeshTriangle> triangles;
};

/// On the host.
struct Mesh {
  std::vector<MeshVertex> vertices;
  std::vector<MeshTriangle> triangles;
  std::vector<Rgba8> colors{};  // one for each vertex, or none

  bool operator==(const Mesh&) const = default;
};

}  // namespace kernelscope
