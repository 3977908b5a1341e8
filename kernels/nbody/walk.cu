#include <array>

#include "kernels/nbody/tree_nodes.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

/// The simple kernel: one thread per body, which traverses the tree from the root with its own stack.
template <typename Real>
struct WalkAlone {
  Walk<Real> walk;

  [[nodiscard]] KS_HOST_DEVICE Box<Real> box_of_group(int own) const {
    Branch branch = *walk.root;
    for (Links links = walk.links_of(branch); links.last - links.first >= kMaxInGroup; links = walk.links_of(branch))
      branch = own <= branch ? links.left : links.right;
    return branch < 0 ? Box<Real>::around(walk.bodies[own]) : walk.boxes[branch];
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const int own = walk.first + static_cast<int>(index);
    const Vec3<Real> position = walk.bodies[own].xyz();
    const Box<Real> box = box_of_group(own);
    Vec4<Real> sum{};
    unsigned long long interactions = 0;
    std::array<Branch, kMaxDepth> stack;
    int depth = 0;
    for (stack[depth++] = *walk.root; depth > 0;) {
      const Branch branch = stack[--depth];
      const Links links = walk.links_of(branch);
      const bool holds_own = links.first <= own && own <= links.last;
      if (links.last - links.first >= kTooFewForMultipole && !holds_own &&
          !box.is_too_near(walk.cells[branch].center)) {
        sum += acceleration_from(walk.cells[branch], position, walk.softening_squared);
        ++interactions;
      } else if (links.last - links.first < kMaxInLeaf) {
        for (int other = links.first; other <= links.last; ++other, ++interactions) {
          if (other != own) sum += acceleration_from(walk.bodies[other], position, walk.softening_squared);
        }
      } else {
        stack[depth++] = links.right;
        stack[depth++] = links.left;
      }
    }
    walk.accelerations[walk.order[own]] = sum;
    atomic_add(*walk.interactions, interactions);
  }
};

}  // namespace

template <typename Real>
void walk_simply(Device device, const Walk<Real>& walk) {
  for_each(device, "tree walk", walk.end - walk.first, WalkAlone<Real>{walk});
}

template void walk_simply(Device, const Walk<float>&);
template void walk_simply(Device, const Walk<double>&);

}  // namespace kernelscope::nbody
