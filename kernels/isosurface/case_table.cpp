// The table is derived, not typed in. On each face, the surface cuts off every run of inside corners. That depends
// on the face alone, so the two cells that share it agree. The cuts join into loops, and each loop becomes a fan.
#include "kernels/isosurface/case_table.h"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "kernels/volume/field.h"

namespace kernelscope::isosurface {
namespace {

constexpr int kCases = 1 << kCellCorners;
constexpr int kFaceCorners = 4;

using Loop = std::vector<CellEdge>;

CellEdge edge_between(int first, int second) {
  return CellEdge::from(first & second, std::countr_zero(static_cast<unsigned>(first ^ second)));
}

/// Anticlockwise, seen from outside the cell.
std::array<int, kFaceCorners> face_corners(int axis, int side) {
  const int base = side << axis;
  const int first = 1 << ((axis + 2 - side) % 3);
  const int second = 1 << ((axis + 1 + side) % 3);
  return {base, base | first, base | first | second, base | second};
}

/// For each crossed edge's code, the edge that the surface goes on to.
std::map<int, CellEdge> cuts_of(int inside) {
  std::map<int, CellEdge> cuts;
  for (int face = 0; face < 6; ++face) {
    const auto corners = face_corners(face / 2, face % 2);
    const auto corner = [&](int place) { return corners.at(place % kFaceCorners); };
    const auto is_inside = [&](int place) { return ((inside >> corner(place)) & 1) != 0; };
    for (int place = 0; place < kFaceCorners; ++place) {
      if (is_inside(place) || !is_inside(place + 1)) continue;
      int last = place + 1;
      while (is_inside(last + 1)) ++last;
      cuts[edge_between(corner(place), corner(place + 1)).code] = edge_between(corner(last), corner(last + 1));
    }
  }
  return cuts;
}

/// In half cells.
Vec3i middle_of(CellEdge edge) { return (corner_offset(edge.corner()) * 2) + axis_step(edge.axis()); }

/// The sum of the squared lengths of the diagonals in a triangle fan from the loop's first edge. A diagonal that lies
/// in a cell face gets a large penalty: it could coincide with one from the next cell, giving an edge with four
/// triangles.
int fan_length(const Loop& loop) {
  constexpr int kInFace = 1000;
  int length = 0;
  for (std::size_t other = 2; other + 1 < loop.size(); ++other) {
    const Vec3i from = middle_of(loop[0]);
    const Vec3i to = middle_of(loop[other]);
    const auto share_face = [](int first, int second) { return first == second && first != 1; };
    const bool is_in_face = share_face(from.x, to.x) || share_face(from.y, to.y) || share_face(from.z, to.z);
    length += is_in_face ? kInFace : dot(to - from, to - from);
  }
  return length;
}

void add_fan(Loop loop, CellCase& cell) {
  Loop best = loop;
  for (std::size_t turn = 1; turn < loop.size(); ++turn) {
    std::ranges::rotate(loop, loop.begin() + 1);
    if (fan_length(loop) < fan_length(best)) best = loop;
  }
  for (std::size_t last = 2; last < best.size(); ++last)
    cell.triangles.at(cell.count++) = {best[0], best[last - 1], best[last]};
}

CellCase derive(int inside) {
  CellCase cell{};
  for (std::map<int, CellEdge> cuts = cuts_of(inside); !cuts.empty();) {
    Loop loop;
    for (auto cut = cuts.extract(cuts.begin()); !cut.empty(); cut = cuts.extract(loop.back().code))
      loop.push_back(cut.mapped());
    add_fan(loop, cell);
  }
  return cell;
}

}  // namespace

std::span<const CellCase> case_table() {
  static const auto table = [] {
    std::array<CellCase, kCases> cases{};
    for (int inside = 0; inside < kCases; ++inside) cases.at(inside) = derive(inside);
    return cases;
  }();
  return table;
}

}  // namespace kernelscope::isosurface
