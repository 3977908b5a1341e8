#include "app/io/mesh/polygon_mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "app/io/mesh/scene_builder.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using Index = PolygonMesh::Corner;
using Triangle = std::array<Index, 3>;

class Polygon {
 public:
  Polygon(const PolygonMesh& mesh, std::span<const Index> corners)
      : mesh_(&mesh), corners_(corners.begin(), corners.end()) {
    for (std::size_t i = 2; i < corners.size(); ++i)
      normal_ += cross(at(corners[i - 1]) - at(corners[0]), at(corners[i]) - at(corners[0]));
  }

  /// A convex polygon is a fan. From any other it cuts off ears: corners whose triangles hold no other corner.
  void triangulate(const std::function<void(const Triangle&)>& use) {
    constexpr std::size_t kMaxConcaveCorners = 10'000;  // the time grows with their square
    bool is_convex = true;
    for (std::size_t i = 0; i < corners_.size(); ++i) is_convex = is_convex && winding(triangle_at(i)) >= 0;
    if (!is_convex && corners_.size() > kMaxConcaveCorners)
      throw PastLimit(fmt::format("a concave face has more than the limit of {} corners", kMaxConcaveCorners));
    // A polygon that crosses itself may have no ear, and ends as a fan too.
    for (std::size_t i = 0, misses = 0; !is_convex && corners_.size() > 3 && misses < corners_.size();
         i %= corners_.size()) {
      const Triangle ear = triangle_at(i);
      if (!is_ear(ear)) {
        ++i;
        ++misses;
        continue;
      }
      use(ear);
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(i));
      misses = 0;
    }
    for (std::size_t i = 2; i < corners_.size(); ++i) use({corners_[0], corners_[i - 1], corners_[i]});
  }

 private:
  [[nodiscard]] Vec3d at(Index corner) const { return mesh_->positions[corner.position]; }
  [[nodiscard]] Triangle triangle_at(std::size_t i) const {
    return {corners_[(i + corners_.size() - 1) % corners_.size()], corners_[i], corners_[(i + 1) % corners_.size()]};
  }
  /// Positive if it goes round the way that the polygon does.
  [[nodiscard]] double winding(const Triangle& corners) const {
    return dot(cross(at(corners[1]) - at(corners[0]), at(corners[2]) - at(corners[0])), normal_);
  }
  [[nodiscard]] bool is_ear(const Triangle& ear) const {
    return winding(ear) > 0 && std::ranges::none_of(corners_, [&](Index other) {
             const bool is_own = std::ranges::any_of(ear, [&](Index own) { return at(own) == at(other); });
             return !is_own && winding({ear[0], ear[1], other}) >= 0 && winding({ear[1], ear[2], other}) >= 0 &&
                    winding({ear[2], ear[0], other}) >= 0;
           });
  }

  const PolygonMesh* mesh_;
  std::vector<Index> corners_;
  Vec3d normal_;
};

}  // namespace

void PolygonMesh::end_face(int material) {
  const std::size_t first = faces.empty() ? 0 : faces.back().end;
  if (corners.size() < first + 3) {
    corners.resize(first);
    return;
  }
  faces.push_back({corners.size(), material});
  check_triangle_count(static_cast<double>(corners.size() - (2 * faces.size())));
}

void for_each_triangle(const PolygonMesh& mesh, const std::function<void(const Triangle&, int)>& use) {
  const auto is_past = [](std::uint32_t index, std::size_t count) {
    return index != PolygonMesh::kNone && index >= count;
  };
  for (const Index& corner : mesh.corners) {
    if (corner.position >= mesh.positions.size() || is_past(corner.uv, mesh.uvs.size()) ||
        is_past(corner.normal, mesh.normals.size()))
      throw InputError("a face has an index out of range");
  }
  for (std::size_t first = 0; const PolygonMesh::Face& face : mesh.faces) {
    const std::span corners = std::span(mesh.corners).subspan(first, face.end - first);
    if (corners.size() == 3) {
      use({corners[0], corners[1], corners[2]}, face.material);
    } else {
      Polygon(mesh, corners).triangulate([&](const Triangle& triangle) { use(triangle, face.material); });
    }
    first = face.end;
  }
}

}  // namespace kernelscope
