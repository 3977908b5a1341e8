// One walk for each group, whose bodies lie in SIMD lanes and interact with each cell or body together.
#include <array>

#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::nbody {
namespace {

constexpr int kLanes = 8;

template <typename Real>
class Group {
 public:
  Group(const Walk<Real>& walk, int first, int size) : walk_(walk), first_(first), size_(size) {
    for (int i = 0; i < kMaxInGroup; ++i) {
      const Vec4<Real> body = walk.bodies[first + std::min(i, size - 1)];
      x_[i] = body.x;
      y_[i] = body.y;
      z_[i] = body.z;
      box_ = i == 0 ? Box<Real>::around(body) : box_.joined(Box<Real>::around(body));
    }
  }

  void walk() {
    std::array<Branch, kMaxDepth> stack;
    int depth = 0;
    for (stack[depth++] = *walk_.root; depth > 0;) {
      const Branch branch = stack[--depth];
      const Links links = walk_.links_of(branch);
      const int size = links.last - links.first + 1;
      const bool holds_group = links.first <= first_ && first_ <= links.last;
      if (size > kTooFewForMultipole && !holds_group && !box_.is_too_near(walk_.cells[branch].center)) {
        interact(walk_.cells[branch]);
      } else if (holds_group ? size == size_ : size <= kMaxInLeaf) {
        for (int other = links.first; other <= links.last; ++other) interact_with_body(other);
      } else {
        stack[depth++] = links.right;
        stack[depth++] = links.left;
      }
    }
    for (int i = 0; i < size_; ++i)
      walk_.accelerations[walk_.order[first_ + i]] = {sum_x_[i], sum_y_[i], sum_z_[i], sum_w_[i]};
    atomic_add(*walk_.interactions, source_count_ * size_);
  }

 private:
  template <typename Source>
  void interact(const Source source) {
    const Real softening_squared = walk_.softening_squared;
    const int lanes = round_up(size_, kLanes);
    for (int i = 0; i < lanes; ++i) {
      const Vec4<Real> acceleration = acceleration_from(source, {x_[i], y_[i], z_[i]}, softening_squared);
      sum_x_[i] += acceleration.x;
      sum_y_[i] += acceleration.y;
      sum_z_[i] += acceleration.z;
      sum_w_[i] += acceleration.w;
    }
    ++source_count_;
  }

  /// A body's acceleration due to itself is zero, but its potential is not, so that must be left out.
  void interact_with_body(int other) {
    const bool is_own = other >= first_ && other < first_ + size_;
    const Real potential = is_own ? sum_w_[other - first_] : 0;
    interact(walk_.bodies[other]);
    if (is_own) sum_w_[other - first_] = potential;
  }

  using Lanes = std::array<Real, kMaxInGroup>;

  Walk<Real> walk_;
  int first_;
  int size_;
  Box<Real> box_{};
  Lanes x_, y_, z_;
  Lanes sum_x_{}, sum_y_{}, sum_z_{}, sum_w_{};
  unsigned long long source_count_ = 0;
};

template <typename Real>
KS_WIDE_SIMD void walk_for_group(const Walk<Real>& walk, int first) {
  Group<Real>(walk, first, walk.group_sizes[first]).walk();
}

}  // namespace

template <typename Real>
void walk_on_cpu(const Walk<Real>& walk) {
  const NamedLaunch named("tree walk");
#pragma omp parallel for schedule(dynamic, 2 * kMaxInGroup)
  for (int first = walk.first; first < walk.end; ++first) {
    if (walk.group_sizes[first] > 0) walk_for_group(walk, first);
  }
}

template void walk_on_cpu(const Walk<float>&);
template void walk_on_cpu(const Walk<double>&);

}  // namespace kernelscope::nbody
