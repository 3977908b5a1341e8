#include "kernels/nbody/tree.h"

#include "kernels/nbody/morton.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

/// Builds the tree bottom-up, with one thread starting at each body. At each level, a thread's range of bodies is
/// joined to the adjacent range whose key is more similar. Of the two threads that reach a cell, the first stops, and
/// the second computes the cell's sums and continues upwards. Cell i has its split between sorted bodies i and i + 1.
template <typename Real>
struct Climb {
  const Vec4<Real>* bodies;
  const sort::MortonPair* keys;
  int count;
  Real theta;
  Vec4<Real>* sorted;
  int* order;
  std::uint8_t* group_sizes;
  int* arrivals;
  Links* links;
  Cell<Real>* cells;
  Box<Real>* boxes;
  Branch* root;

  [[nodiscard]] KS_HOST_DEVICE Cell<Real> cell_of(Branch branch) const {
    return branch < 0 ? Cell<Real>{sorted[~branch], {0, 0, 0, sorted[~branch].w}, {}} : cells[branch];
  }
  [[nodiscard]] KS_HOST_DEVICE Box<Real> box_of(Branch branch) const {
    return branch < 0 ? Box<Real>::around(sorted[~branch]) : boxes[branch];
  }

  KS_HOST_DEVICE void sum(int index, const Links& halves) const {
    const Cell<Real> left = cell_of(halves.left);
    const Cell<Real> right = cell_of(halves.right);
    const Real mass = left.squares.w + right.squares.w;
    const Real right_weight = mass > 0 ? right.squares.w / mass : 0;
    const Vec3<Real> apart = right.center.xyz() - left.center.xyz();
    const Vec3<Real> weighed = apart * (-3 * right_weight * (1 - right_weight));
    const Vec3<Real> center = left.center.xyz() + (apart * right_weight);
    const Vec3<Real> squares = mix(left.squares.xyz(), right.squares.xyz(), right_weight) + (weighed * apart);
    const Vec3<Real> products = mix(left.products.xyz(), right.products.xyz(), right_weight) +
                                Vec3<Real>{weighed.y * apart.z, weighed.z * apart.x, weighed.x * apart.y};

    const Box<Real> box = box_of(halves.left).joined(box_of(halves.right));
    const Vec3<Real> sides = box.high.xyz() - box.low.xyz();
    const Real longest = std::fmax(std::fmax(sides.x, sides.y), sides.z);
    const Real reach =
        mass > 0 && longest > 0 ? (longest / theta) + length(box.low.xyz() + (sides / Real{2}) - center) : 0;
    cells[index] = {with_w(center, reach * reach), with_w(squares, mass),
                    with_w(products, Real(0.5) * (squares.x + squares.y + squares.z))};
    boxes[index] = box;
  }

  KS_HOST_DEVICE void mark_group(int first, int last) const {
    if (last - first < kMaxInGroup) group_sizes[first] = static_cast<std::uint8_t>(last - first + 1);
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    order[index] = static_cast<int>(keys[index].value);
    sorted[index] = bodies[keys[index].value];
    int first = static_cast<int>(index);
    int last = first;
    Branch branch = ~first;
    while (last - first < count - 1) {
      const bool is_left_half = sort::is_left_half(keys, count, first, last);
      const int parent = is_left_half ? last : first - 1;
      (is_left_half ? links[parent].left : links[parent].right) = branch;
      (is_left_half ? links[parent].first : links[parent].last) = is_left_half ? first : last;
      if (atomic_hand_over(arrivals[parent], 1) == 0) return;
      const Links halves = links[parent];
      sum(parent, halves);
      branch = parent;
      first = halves.first;
      last = halves.last;
      if (last - first < kMaxInGroup) continue;
      mark_group(first, parent);
      mark_group(parent + 1, last);
    }
    mark_group(first, last);
    *root = branch;
  }
};

template <typename Real>
struct OutlineCell {
  static constexpr int kEdges = 12;

  const Links* links;
  const Box<Real>* boxes;
  int max_bodies;
  float scale;
  Vec3f shift;
  int* outlined;
  std::span<LineSegment> lines;

  KS_HOST_DEVICE void draw(Branch cell) const {
    constexpr Rgba8 kLight{40, 255, 170, 22};
    const std::size_t first = std::size_t{kEdges} * atomic_add(*outlined, 1);
    if (first + kEdges > lines.size()) return;
    const Box<Real> box = boxes[cell];
    const auto corner = [&](int bits) {
      const Vec3<Real> place{(bits & 1 ? box.high : box.low).x, (bits & 2 ? box.high : box.low).y,
                             (bits & 4 ? box.high : box.low).z};
      return LineEnd{(place.template as<float>() * scale) + shift, Rgba8{kLight}};
    };
    for (int bits = 0, edge = 0; bits < 8; ++bits) {
      for (int axis = 1; axis < 8; axis *= 2) {
        if ((bits & axis) == 0) lines[first + edge++] = {corner(bits), corner(bits | axis)};
      }
    }
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Links halves = links[index];
    const int split = static_cast<int>(index);
    if (halves.last - halves.first < max_bodies) return;
    if (halves.left >= 0 && split - halves.first < max_bodies) draw(halves.left);
    if (halves.right >= 0 && halves.last - split <= max_bodies) draw(halves.right);
  }
};

}  // namespace

template <typename Real>
Tree<Real>::Tree(Device device, int count)
    : device_(device),
      count_(count),
      core_(device, 6),
      keys_(device, count),
      sorter_(device, count, sort::Method::kMerge),
      sorted_(device, count),
      order_(device, count),
      group_sizes_(device, count),
      arrivals_(device, count),
      links_(device, count),
      cells_(device, count),
      boxes_(device, count),
      root_(device, 1),
      interactions_(device, 1),
      counter_(device, 1) {
  core_.fill_with_byte(0);
}

template <typename Real>
void Tree<Real>::build(const Vec4<Real>* bodies, Real theta) {
  const int samples = std::min(count_, kCoreSamples);
  for_each(device_, "tree core", std::size_t{3} * samples,
           FindCore<Real>{bodies, count_ / samples, samples, core_.data()});
  for_each(device_, "tree keys", count_, MakeKey<Real>{bodies, core_.data(), keys_.data()});
  sorter_.start(Kernel::kTuned, keys_.data());
  sorter_.finish();
  group_sizes_.fill_with_byte(0);
  arrivals_.fill_with_byte(0);
  interactions_.fill_with_byte(0);
  for_each(
      device_, "tree cells", count_,
      Climb<Real>{bodies, sorter_.pairs().data(), count_, theta, sorted_.data(), order_.data(), group_sizes_.data(),
                  arrivals_.data(), links_.data(), cells_.data(), boxes_.data(), root_.data()});
}

template <typename Real>
void Tree<Real>::add_accelerations(Kernel kernel, const ForceJob<Real>& job, PairRange range) {
  const Walk<Real> walk{sorted_.data(),
                        order_.data(),
                        cells_.data(),
                        boxes_.data(),
                        links_.data(),
                        root_.data(),
                        group_sizes_.data(),
                        job.accelerations,
                        interactions_.data(),
                        job.softening_squared,
                        static_cast<int>(range.first_of(count_)),
                        static_cast<int>(range.end_of(count_))};
  if (walk.first == walk.end) return;
  if (kernel == Kernel::kSimple) {
    walk_simply(device_, walk);
  } else if (!device_.is_gpu()) {
    walk_on_cpu(walk);
  } else if constexpr (kBuiltWithCuda) {
    walk_tuned(device_, walk, job.wants_energy, counter_.data());
  }
}

template <typename Real>
void Tree<Real>::outline(float scale, Vec3f shift, std::span<LineSegment> lines) {
  constexpr int kSpare = 3;  // cells are seldom full
  const int max_bodies = std::max(kSpare * OutlineCell<Real>::kEdges * count_ / static_cast<int>(lines.size()), 2);
  counter_.fill_with_byte(0);
  for_each(device_, "tree outline", count_ - 1,
           OutlineCell<Real>{links_.data(), boxes_.data(), max_bodies, scale, shift, counter_.data(), lines});
}

template class Tree<float>;
template class Tree<double>;

}  // namespace kernelscope::nbody
