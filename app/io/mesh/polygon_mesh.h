// What OBJ, PLY and STL hold: polygons whose corners are indices. The decoders throw InputError.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/raytracer/texture.h"

namespace kernelscope {

inline constexpr int kNoMaterial = -1;

struct PolygonMesh {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Corner {
    std::uint32_t position = 0;
    std::uint32_t uv = kNone;
    std::uint32_t normal = kNone;
    std::uint32_t color = kNone;  // any index past the colors means none
  };
  struct Face {
    std::size_t end;  // of its corners, which follow those of the face before
    int material;     // an index of `material_names`
  };

  /// Makes a face of the corners that were added since the last. One or two are a point or a line, and are dropped.
  void end_face(int material = kNoMaterial);

  std::vector<Vec3d> positions;
  std::vector<raytracer::Uv> uvs;  // v runs upwards
  std::vector<Vec3f> normals;
  std::vector<Vec3f> colors;  // sRGB, from 0 to 1
  std::vector<Corner> corners;
  std::vector<Face> faces;
  std::vector<std::string> material_names;  // for PLY, of textures
  std::vector<std::string> material_files;
};

/// Cuts each face into triangles, in order. Throws InputError if an index is out of range.
void for_each_triangle(const PolygonMesh& mesh,
                       const std::function<void(const std::array<PolygonMesh::Corner, 3>&, int material)>& use);

PolygonMesh decode_obj(std::string_view bytes);
/// Text, or binary in either byte order.
PolygonMesh decode_ply(std::string_view bytes);
/// Text or binary.
PolygonMesh decode_stl(std::string_view bytes);

}  // namespace kernelscope
