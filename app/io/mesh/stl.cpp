// STL. Its facets' normals are not read, since the corners give them.
#include <fmt/format.h>

#include "app/io/element.h"
#include "app/io/mesh/polygon_mesh.h"
#include "app/io/mesh/scene_builder.h"
#include "app/io/mesh/statements.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + 4;
constexpr std::size_t kFacetBytes = 50;  // a normal and three corners as floats, and two spare bytes

void add_corner(PolygonMesh& mesh, Vec3d position) {
  mesh.corners.push_back({static_cast<std::uint32_t>(mesh.positions.size())});
  mesh.positions.push_back(position);
}

PolygonMesh decode_binary(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.take(kTitleBytes);
  const std::size_t count = reader.little(4);
  check_triangle_count(static_cast<double>(count));
  if (reader.rest().size() < count * kFacetBytes) {
    throw InputError(fmt::format("is cut short: its header promises {} triangles, and it has {}", count,
                                 reader.rest().size() / kFacetBytes));
  }
  PolygonMesh mesh;
  for (std::size_t facet = 0; facet < count; ++facet) {
    const auto number = [floats = reader.take(kFacetBytes)](std::size_t index) {
      constexpr Element kFloat{'f', 4};
      return kFloat.float_of(kFloat.bits_at(floats, index));
    };
    for (const std::size_t first : {3, 6, 9}) add_corner(mesh, {number(first), number(first + 1), number(first + 2)});
    mesh.end_face();
  }
  return mesh;
}

PolygonMesh decode_text(std::string_view text) {
  PolygonMesh mesh;
  bool has_ended = false;
  for (Statements line(text); line.next();) {
    // The solid's name follows its keyword, and may be any words.
    for (std::string word = line.keyword(); !word.empty(); word = lower_case(line.word())) {
      if (word == "end") word += lower_case(line.word());
      if (word == "solid" || word.starts_with("endsolid")) {
        has_ended = word != "solid";
        break;
      }
      if (word == "vertex" && line.is_unfinished()) line.refuse("is cut short: no endsolid follows");
      if (word == "vertex") add_corner(mesh, line.three_numbers());
      if (word == "endloop") mesh.end_face();
      has_ended = has_ended && word != "facet";
    }
  }
  if (!has_ended) throw InputError("is cut short, or is not STL: it does not end with endsolid");
  return mesh;
}

}  // namespace

PolygonMesh decode_stl(std::string_view bytes) {
  // A binary file may start with "solid" too, but its count of triangles, or else its first facet, has a zero byte.
  const bool is_binary = bytes.substr(0, kHeaderBytes + kFacetBytes).find('\0') != std::string_view::npos;
  return is_binary ? decode_binary(bytes) : decode_text(bytes);
}

}  // namespace kernelscope
