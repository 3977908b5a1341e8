// The four passes of marching cubes, for either classifier. Classify counts the output of each group of samples, scan
// takes the prefix sum of the counts, compact lists the points that have output, and emit writes the mesh.
#include "kernels/isosurface/marcher.h"

#include <stdexcept>
#include <string>

#include "kernels/isosurface/classifiers.h"
#include "kernels/runtime/for_each.h"
#include "kernels/volume/ray_steps.h"

namespace kernelscope::isosurface {
namespace {

constexpr std::uint32_t kMaxTriangles = INT32_MAX / 3;

KS_HOST_DEVICE Tally tally_of(const CellCase* cases, unsigned axes, unsigned corners) {
  return {1, static_cast<std::uint32_t>(count_bits(axes)), cases[corners].count};
}

/// What signs_kernel does, for the CPU.
struct FindSigns {
  Field field;
  float iso;
  std::uint32_t* signs;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Vec3i word = point_in(word_extent(field.extent), index);
    std::uint32_t bits = 0;
    for (int bit = 0; bit < kWordBits; ++bit) {
      const int x = std::min((word.x * kWordBits) + bit, field.extent.x - 1);
      bits |= static_cast<std::uint32_t>(field.at({x, word.y, word.z}) > iso) << bit;
    }
    signs[index] = bits;
  }
};

template <typename Classifier>
struct Classify {
  Classifier classifier;
  const CellCase* cases;
  Tally* tallies;

  KS_HOST_DEVICE void operator()(std::size_t group) const {
    Tally tally{};
    classifier.visit(group, [&](Vec3i /*point*/, unsigned axes, unsigned corners) {
      tally = tally + tally_of(cases, axes, corners);
    });
    tallies[group] = tally;
  }
};

template <typename Classifier>
struct Compact {
  Classifier classifier;
  Vec3i extent;
  const CellCase* cases;
  const Tally* tallies;
  ActivePoint* active;

  KS_HOST_DEVICE void operator()(std::size_t group) const {
    if (tallies[group + 1].points == tallies[group].points) return;
    Tally before = tallies[group];
    classifier.visit(group, [&](Vec3i point, unsigned axes, unsigned corners) {
      active[before.points] = {static_cast<std::uint32_t>(index_in(extent, point)), before.vertices, before.triangles,
                               static_cast<std::uint16_t>(axes), static_cast<std::uint16_t>(corners)};
      before = before + tally_of(cases, axes, corners);
    });
  }
};

template <typename Classifier>
struct Emit {
  Classifier classifier;
  Field field;
  float iso;
  const CellCase* cases;
  const Tally* tallies;
  const ActivePoint* active;
  MeshVertex* vertices;
  MeshTriangle* triangles;

  [[nodiscard]] KS_HOST_DEVICE Vec3f gradient(Vec3i point) const {
    return gradient_at(point, 1, field.at(point), [&](Vec3i near) { return field.holds(near) ? field.at(near) : NAN; });
  }

  [[nodiscard]] KS_HOST_DEVICE MeshVertex vertex_on(Vec3i point, Vec3i step) const {
    // Halved, so that the difference of two huge values stays finite.
    const float from = field.at(point) / 2;
    const float to = field.at(point + step) / 2;
    float fraction = from == to ? 0.5F : ((iso / 2) - from) / (to - from);
    if (from == iso / 2 && !std::isnan(to)) fraction = kOffSample;
    if (to == iso / 2 && !std::isnan(from)) fraction = 1 - kOffSample;
    const Vec3f along = step.as<float>();
    return {point.as<float>() + (along * fraction),
            unit_or(-mix(gradient(point), gradient(point + step), fraction), to < from ? along : -along)};
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const ActivePoint own = active[index];
    const Vec3i point = point_in(field.extent, own.index);
    MeshVertex* vertex = vertices + own.first_vertex;
    for (int axis = 0; axis < 3; ++axis) {
      if (((own.crossed_axes >> axis) & 1) != 0) *vertex++ = vertex_on(point, axis_step(axis));
    }
    const CellCase& cell = cases[own.inside_corners];
    const auto shared = [&](CellEdge edge) {
      return classifier.vertex(tallies, point + corner_offset(edge.corner()), edge.axis());
    };
    for (unsigned triangle = 0; triangle < cell.count; ++triangle) {
      const auto& edges = cell.triangles[triangle];
      triangles[own.first_triangle + triangle] = {shared(edges[0]), shared(edges[1]), shared(edges[2])};
    }
  }
};

}  // namespace

Marcher::Marcher(Device device) : device_(device), cases_(device, case_table()) {}

template <typename Work>
void Marcher::with_classifier(const Work& work) {
  kernel_ == Kernel::kSimple ? work(BySample{field_, iso_}) : work(ByWord{signs_.data(), field_.extent});
}

MeshSize Marcher::count(Kernel kernel, Field field, float iso) {
  kernel_ = kernel;
  field_ = field;
  iso_ = iso;
  total_ = {};
  if (kernel == Kernel::kTuned) {
    const std::size_t words = count_of(word_extent(field.extent));
    signs_.grow_to(device_, words);
    if (!device_.is_gpu()) {
      for_each(device_, "signs", words, FindSigns{field, iso, signs_.data()});
    } else if constexpr (kBuiltWithCuda) {
      find_signs_tuned(field, iso, signs_.data());
    }
  }
  Tally total{};
  with_classifier([&]<typename Classifier>(const Classifier& classifier) {
    const std::size_t groups = classifier.groups();
    tallies_.grow_to(device_, groups + 1);  // the scan leaves the totals in the last
    fill_bytes(device_, tallies_.data() + groups, 0, sizeof(Tally));
    for_each(device_, "classify", groups, Classify<Classifier>{classifier, cases_.data(), tallies_.data()});
    scan(device_, tallies_.span().first(groups + 1), scan_scratch_);
    copy_bytes(device_, &total, tallies_.data() + groups, sizeof(Tally));
  });
  if (total.triangles > kMaxTriangles) {
    throw Unavailable("the surface is past the limit of " + std::to_string(kMaxTriangles) + " triangles");
  }
  total_ = total;
  return {total.vertices, total.triangles};
}

void Marcher::emit(MeshView mesh) {
  if (mesh.vertices.size() < total_.vertices || mesh.triangles.size() < total_.triangles) {
    throw std::logic_error("the mesh is too small for the surface that was counted");
  }
  if (total_.points == 0) return;
  if (active_.size() < total_.points) active_.grow_to(device_, total_.points + std::size_t{total_.points / 2});
  with_classifier([&]<typename Classifier>(const Classifier& classifier) {
    for_each(device_, "compact", classifier.groups(),
             Compact<Classifier>{classifier, field_.extent, cases_.data(), tallies_.data(), active_.data()});
    for_each(device_, "emit", total_.points,
             Emit<Classifier>{classifier, field_, iso_, cases_.data(), tallies_.data(), active_.data(),
                              mesh.vertices.data(), mesh.triangles.data()});
  });
}

Mesh Marcher::extract(Kernel kernel, Field field, float iso) {
  const MeshSize size = count(kernel, field, iso);
  Buffer<MeshVertex> vertices(device_, size.vertices);
  Buffer<MeshTriangle> triangles(device_, size.triangles);
  emit({vertices.span(), triangles.span()});
  return {vertices.download(), triangles.download()};
}

}  // namespace kernelscope::isosurface
