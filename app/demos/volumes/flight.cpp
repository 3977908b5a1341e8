#include "app/demos/volumes/flight.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/core/progressive_image.h"
#include "app/core/running_check.h"
#include "app/demos/volumes/surface_checks.h"

namespace kernelscope::isosurface {
namespace {

constexpr int kBlocksToSide = 4;
constexpr float kTerrainVisibility = 2;
constexpr float kCaveVisibility = 0.9F;
/// The mesh's initial capacity is this number times the square of a side's sample count. That is enough for the first
/// view, and the mesh grows if more is needed.
constexpr std::size_t kInitialCapacity = 12;

std::size_t units_of(MeshSize size) { return std::max(size.vertices, divide_up<std::size_t>(size.triangles, 2)); }
MeshSize size_of(std::size_t units) { return {units, 2 * units}; }

/// Returns a larger mesh whose beginning is a copy of `mesh`.
MeshView enlarged(Device device, Canvas& canvas, MeshView mesh, MeshSize capacity) {
  const Buffer<MeshVertex> vertices(device, mesh.vertices);
  const Buffer<MeshTriangle> triangles(device, mesh.triangles);
  mesh = canvas.mesh(capacity);
  copy_bytes(device, mesh.vertices.data(), vertices.data(), vertices.span().size_bytes());
  copy_bytes(device, mesh.triangles.data(), triangles.data(), triangles.span().size_bytes());
  return mesh;
}

}  // namespace

Flight::Flight(Device device, const Land& land, float iso)
    : land_(land),
      iso_(iso),
      side_(divide_up(land.resolution, kBlocksToSide)),
      extent_{side_ + 1, static_cast<int>(std::ceil(kLandHeight * static_cast<float>(land.resolution))) + 1, side_ + 1},
      visibility_(land.shape == Shape::kCaves ? kCaveVisibility : kTerrainVisibility),
      marcher_(device),
      values_(device, count_of(Field{.extent = extent_, .apron = 1}.stored())),
      capacity_(kInitialCapacity * land.resolution * land.resolution) {}

Field Flight::field_of(Place place, Kernel kernel, Buffer<float>& values) const {
  const Field field{values.data(), extent_, 1};
  const auto first = [&](std::int64_t block) {
    return static_cast<int>(block * side_ % (std::int64_t{kLandPeriod} * land_.resolution));
  };
  fill_field(values.device(), kernel, land_, Vec3i{first(place.first), 0, first(place.second)} - all_axes(field.apron),
             field.stored(), values.span());
  return field;
}

Vec3d Flight::middle_of(Place place) const {
  const double side = static_cast<double>(side_) / land_.resolution;
  return {(static_cast<double>(place.first) + 0.5) * side, kLandHeight / 2,
          (static_cast<double>(place.second) + 0.5) * side};
}

double Flight::distance_to(Place place, Vec3d eye) const {
  const Vec3d offset = middle_of(place) - eye;
  const double half = 0.5 * side_ / land_.resolution;
  return std::hypot(std::max(std::abs(offset.x) - half, 0.0), std::max(std::abs(offset.z) - half, 0.0));
}

std::vector<Flight::Place> Flight::in_sight(const Frame& frame, Vec3d path) const {
  const Vec3d eye = path + frame.camera.eye.as<double>();
  const Pinhole view = pinhole_of(frame);
  const float radius = length(extent_.as<float>()) / static_cast<float>(2 * land_.resolution);
  const auto block_at = [&](double place) {
    return static_cast<std::int64_t>(std::floor(place * land_.resolution / side_));
  };
  std::vector<Place> places;
  for (std::int64_t x = block_at(eye.x - visibility_); x <= block_at(eye.x + visibility_); ++x) {
    for (std::int64_t z = block_at(eye.z - visibility_); z <= block_at(eye.z + visibility_); ++z) {
      if (distance_to({x, z}, eye) < visibility_ && view.may_see((middle_of({x, z}) - path).as<float>(), radius))
        places.emplace_back(x, z);
    }
  }
  std::ranges::stable_sort(places, {}, [&](Place place) { return distance_to(place, eye); });
  return places;
}

std::size_t Flight::find_gap(std::size_t units) const {
  std::map<std::size_t, std::size_t> taken;
  for (const auto& [place, part] : blocks_) {
    if (units_of(part.size) > 0) taken[part.first.vertices] = units_of(part.size);
  }
  std::size_t start = 0;
  for (const auto& [first, length] : taken) {
    if (first - start >= units) break;
    start = first + length;
  }
  return start;
}

void Flight::make_block(Place place, Kernel kernel, Canvas& canvas, MeshView& mesh) {
  const MeshSize size = marcher_.count(kernel, field_of(place, kernel, values_), iso_);
  const MeshSize first = size_of(find_gap(units_of(size)));
  if (mesh.vertices.empty()) mesh = canvas.mesh(size_of(capacity_));
  if (const std::size_t end = first.vertices + units_of(size); end > capacity_) {
    mesh = enlarged(values_.device(), canvas, mesh, size_of(end + (end / 2)));
    capacity_ = mesh.vertices.size();
  }
  marcher_.emit({mesh.vertices.subspan(first.vertices), mesh.triangles.subspan(first.triangles)});
  blocks_[place] = {first, size, {}};
}

double Flight::show(const Frame& frame, Canvas& canvas, double flown) {
  const Vec3d path = flight_path(land_.shape, -flown);
  if (!canvas.had(LayerKind::kVertices)) blocks_.clear();
  std::erase_if(blocks_, [&](const auto& block) {
    return distance_to(block.first, path + frame.camera.eye.as<double>()) > visibility_;
  });

  // Offsets are measured from a voxel near the flight path, because a float would lose precision far from the origin.
  const auto resolution = static_cast<double>(land_.resolution);
  const Vec3d anchor{std::floor(path.x * resolution), 0, std::floor(path.z * resolution)};
  const Vec3f shift = ((anchor / resolution) - path).as<float>();
  Scenery scenery{.scale = all_axes(1 / resolution).as<float>(),
                  .shift = shift,
                  .shader_macro = land_.shape == Shape::kCaves ? "CAVES" : "TERRAIN",
                  .uniforms = {{"visibility", visibility_}, {"sea_level", kSeaLevel + shift.y}}};
  const std::vector<Place> places = in_sight(frame, path);
  const auto is_made = [this](const Place& place) { return blocks_.contains(place); };
  MeshView mesh;
  auto next = places.begin();
  const double voxels = frame.run_in_pieces([&](double /*voxels*/) {
    next = std::find_if_not(next, places.end(), is_made);
    if (next == places.end()) return WorkPiece{0, true};
    make_block(*next, frame.kernel, canvas, mesh);
    return WorkPiece{static_cast<double>(count_of(extent_))};
  });
  for (const Place& place : places) {
    if (!is_made(place)) continue;
    scenery.parts.push_back(blocks_.at(place));
    scenery.parts.back().offset =
        (Vec3<std::int64_t>{place.first * side_, 0, place.second * side_}.as<double>() - anchor).as<float>();
  }
  canvas.show(std::move(scenery));
  return voxels;
}

MeshSize Flight::held() const {
  MeshSize sum;
  for (const auto& [place, part] : blocks_)
    sum = {sum.vertices + part.size.vertices, sum.triangles + part.size.triangles};
  return sum;
}

/// Counts the vertices on which a block and its neighbours disagree, in position or in normal, on the faces between
/// them. Such a vertex would show as a crack or a seam.
double Flight::count_cracks(const Canvas& canvas, Place place) const {
  std::size_t cracks = 0;
  for (const Vec3i step : {Vec3i{1, 0, 0}, Vec3i{0, 0, 1}}) {
    const auto neighbour = blocks_.find({place.first + step.x, place.second + step.z});
    if (neighbour == blocks_.end()) continue;
    const auto face = [&](const Scenery::Part& part, int depth) {
      std::set<std::array<float, 6>> found;
      for (const auto& [position, normal] : canvas.read(part).vertices) {
        const Vec3f own = position - (step * depth).as<float>();
        // A vertex that rounds onto a grid point is skipped, because it may lie on an edge that only one of the two
        // blocks has.
        const bool is_on_sample = floor_of(own).as<float>() == own;
        if (dot(own, step.as<float>()) == 0 && !is_on_sample)
          found.insert({own.x, own.y, own.z, normal.x, normal.y, normal.z});
      }
      return found;
    };
    std::vector<std::array<float, 6>> unmatched;
    std::ranges::set_symmetric_difference(face(blocks_.at(place), side_), face(neighbour->second, 0),
                                          std::back_inserter(unmatched));
    cracks += unmatched.size();
  }
  return static_cast<double>(cracks);
}

void Flight::verify(const Frame& frame, const Canvas& canvas, Checks& checks) const {
  constexpr std::size_t kMaxCheckedVoxels = 4'000'000;
  if (blocks_.empty()) return;
  Buffer<float> values(frame.device, values_.size());
  SurfaceErrors errors;
  RunningCheck cracks;
  for (const std::size_t index : checks.pick(blocks_.size(), kMaxCheckedVoxels / values_.size())) {
    const auto& [place, part] = *std::next(blocks_.begin(), static_cast<std::ptrdiff_t>(index));
    field_of(place, frame.kernel, values);
    errors.add({values.download().data(), extent_, 1}, iso_, canvas.read(part));
    const double count = count_cracks(canvas, place);
    cracks.add(count, [&, at = place] {
      return fmt::format("block ({}, {}), has {} and should have none", at.first, at.second, count);
    });
  }
  errors.report(checks);
  cracks.report_largest_error("cracks between blocks", checks);
}

}  // namespace kernelscope::isosurface
