// The tuned traversal uses a compressed BVH with eight children per node, after Ylitie, Karras and Laine (2017).
//
// A child's box is stored as six bytes, quantized to a grid over its parent's box. A node is then 80 bytes, and a ray
// waits for about a third as many memory fetches as in the binary tree. Each of a node's eight slots stands for one
// corner of its box, and a child goes into the slot of the corner that it lies towards. So the signs of a ray's
// direction give a near-to-far order with no sorting, and one word on the stack represents all of a node's unvisited
// children.
#pragma once

#include <bit>
#include <cstring>

#include "kernels/raytracer/bvh.h"

namespace kernelscope::raytracer {

inline constexpr int kSlots = 8;
// Each slot has four bits in a word: one for each of a leaf's shapes, and the highest for a node.
inline constexpr std::uint32_t kShapeBits = 0x77777777;
inline constexpr std::uint32_t kNodeBits = 0x88888888;

/// A byte for each slot.
using Planes = std::array<std::uint32_t, 2>;

struct alignas(16) WideNode {
  Vec3f origin;
  std::uint32_t exponents;  // of the grid's spacing: a float's, in a byte for each axis
  int first_child;
  int first_shape;
  std::uint32_t contents;
  std::uint32_t spare;
  std::array<std::array<Planes, 2>, 3> planes;  // along each axis, the low and the high
};

/// Where a ray crosses the planes of one axis of a node.
struct Slabs {
  // A byte becomes a float by being put into the fraction of this one, which takes a single instruction.
  static constexpr float kBias = 65536;

  Planes near, far;
  float step, near_start, far_start;

  KS_HOST_DEVICE Slabs(const WideNode& node, int axis, float to_origin, float inverse, float slack)
      : near(inverse < 0 ? node.planes[axis][1] : node.planes[axis][0]),
        far(inverse < 0 ? node.planes[axis][0] : node.planes[axis][1]) {
    constexpr unsigned kFractionBits = 23;
    const std::uint32_t bits = ((node.exponents >> (8 * axis)) & 0xFFU) << kFractionBits;
    float spacing = 0;
    std::memcpy(&spacing, &bits, sizeof spacing);
    step = spacing * inverse;
    const float start = (to_origin * inverse) - (kBias * step);
    near_start = start - (slack * std::abs(inverse));
    far_start = start + (slack * std::abs(inverse));
  }
};

/// slots_met() for the host code of .cu files. The nvcc of CUDA 12.0 crashes on GCC's vector extensions, so those files
/// must not see them.
std::uint32_t slots_met_out_of_line(const std::array<Slabs, 3>& slabs, float reach);

#ifdef __CUDA_ARCH__
/// Returns a mask with all four bits set for each slot whose box the ray hits. Non-negative floats compare the same way
/// as their bit patterns do, and Hopper has an instruction for the maximum of three integers.
__device__ inline std::uint32_t slots_met(const std::array<Slabs, 3>& slabs, float reach) {
  const auto at = [](const Planes& planes, int slot, float step, float start) {
    constexpr unsigned kOneInBias = 128;
    const unsigned biased = __dp4a(planes[slot / 4], kOneInBias << (8 * (slot % 4)), __float_as_uint(Slabs::kBias));
    return __float_as_int(fmaf(__uint_as_float(biased), step, start));
  };
  const auto& [x, y, z] = slabs;
  std::uint32_t met = 0;
#pragma unroll
  for (int slot = 0; slot < kSlots; ++slot) {
    const int entry = __vimax3_s32_relu(at(x.near, slot, x.step, x.near_start), at(y.near, slot, y.step, y.near_start),
                                        at(z.near, slot, z.step, z.near_start));
    const int exit = __vimin3_s32(at(x.far, slot, x.step, x.far_start), at(y.far, slot, y.step, y.far_start),
                                  at(z.far, slot, z.step, z.far_start));
    if (entry <= exit && entry <= __float_as_int(reach)) met |= 0xFU << (4 * slot);
  }
  return met;
}
#elif !defined(__CUDACC__)
/// The same, with a slot in each SIMD lane.
inline std::uint32_t slots_met(const std::array<Slabs, 3>& slabs, float reach) {
  using Floats = float __attribute__((vector_size(32)));
  using Words = std::uint32_t __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));
  Floats entry{};
  Floats exit = entry + reach;
  for (const Slabs& axis : slabs) {
    const auto cross = [&](const Planes& planes, float start, Floats& crossings) {
      const auto [low, high] = planes;
      const Words bytes =
          (Words{low, low, low, low, high, high, high, high} >> Words{0, 8, 16, 24, 0, 8, 16, 24}) & 0xFFU;
      crossings =
          ((__builtin_convertvector(reinterpret_cast<const Ints&>(bytes), Floats) + Slabs::kBias) * axis.step) + start;
    };
    Floats near;
    Floats far;
    cross(axis.near, axis.near_start, near);
    cross(axis.far, axis.far_start, far);
    entry = near > entry ? near : entry;
    exit = far < exit ? far : exit;
  }
  const Words met = __builtin_convertvector(entry <= exit, Words) &
                    Words{0xF, 0xF0, 0xF00, 0xF000, 0xF0000, 0xF00000, 0xF000000, 0xF0000000};
  std::uint32_t all = 0;
  for (int slot = 0; slot < kSlots; ++slot) all |= met[slot];
  return all;
}
#endif

/// One ray's traversal. It advances a step at a time, so that between steps a kernel can give other lanes new work.
class WideTraversal {
 public:
  /// A node's children that are nodes. Each slot's highest bit, in the ray's order, is set if it is still to visit; the
  /// bit below, in the node's own order, if the slot has a node at all.
  struct alignas(8) Siblings {
    int first;
    std::uint32_t bits;
  };
  /// A GPU keeps an indexed array in slow local memory, so the stack is a separate object, which lets the other members
  /// stay in registers.
  using Stack = std::array<Siblings, kMaxBvhDepth>;

  /// It looks for a hit that is closer than `so_far`, and stops at the first if `any_will_do`.
  KS_HOST_DEVICE WideTraversal(const Sight& sight, Hit so_far, bool any_will_do)
      : sight_(sight), inverse_(reciprocal(sight.ray().direction)), hit_(so_far), any_will_do_(any_will_do) {}

  /// One that has ended already.
  KS_HOST_DEVICE WideTraversal() : sight_(Ray{}), next_(kNoNode) {}

  [[nodiscard]] KS_HOST_DEVICE bool has_node() const { return next_ != kNoNode; }
  [[nodiscard]] KS_HOST_DEVICE bool has_shape() const { return untested_ != 0; }
  [[nodiscard]] KS_HOST_DEVICE bool has_ended() const { return !has_node() && !has_shape(); }

  /// Tests the next node's boxes. The shapes that it finds must be tested before the node after it.
  KS_HOST_DEVICE void test_node(const WideNode* nodes, Stack& stack) {
    Fetched<WideNode> node = nodes[next_];
    const std::uint32_t met = slots_met_in(node);
    untested_ = met & kShapeBits;
    first_shape_ = node.first_shape;
    shapes_in_node_ = node.contents & kShapeBits;
    if ((met & kNodeBits) == 0 && height_ == 0) {
      next_ = kNoNode;
    } else {
      choose_next(node, met, stack);
    }
  }

  template <typename Stops>
  KS_HOST_DEVICE void test_shape(const Shape* shapes, Stops stops) {
    const int index = first_shape_ + count_bits(shapes_in_node_ & ~untested_ & (untested_ - 1));
    untested_ &= untested_ - 1;
    keep_closer(hit_, shapes, index, sight_, stops);
    if (any_will_do_ && hit_.shape != kNoShape) {
      untested_ = 0;
      next_ = kNoNode;
    }
  }

  [[nodiscard]] KS_HOST_DEVICE Hit hit() const { return hit_; }
  [[nodiscard]] KS_HOST_DEVICE bool any_will_do() const { return any_will_do_; }

 private:
  static constexpr int kNoNode = -1;

  /// Moves slot i to slot i ^ flips.
  KS_HOST_DEVICE static std::uint32_t flipped(std::uint32_t bits, unsigned flips) {
    if ((flips & 1U) != 0) bits = ((bits & 0x0F0F0F0FU) << 4U) | ((bits >> 4U) & 0x0F0F0F0FU);
#ifdef __CUDA_ARCH__
    return __byte_perm(bits, 0, 0x3210U ^ (0x1111U * (flips >> 1U)));
#else
    if ((flips & 2U) != 0) bits = ((bits & 0x00FF00FFU) << 8U) | ((bits >> 8U) & 0x00FF00FFU);
    return std::rotl(bits, static_cast<int>(4 * (flips & 4U)));
#endif
  }

  [[nodiscard]] KS_HOST_DEVICE std::uint32_t slots_met_in(const WideNode& node) const {
    const Vec3f to_origin = node.origin - sight_.ray().origin;
    const float slack = kSlack * (std::abs(to_origin.x) + std::abs(to_origin.y) + std::abs(to_origin.z));
    const std::array<Slabs, 3> slabs{Slabs(node, 0, to_origin.x, inverse_.x, slack),
                                     Slabs(node, 1, to_origin.y, inverse_.y, slack),
                                     Slabs(node, 2, to_origin.z, inverse_.z, slack)};
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
    return node.contents & slots_met_out_of_line(slabs, hit_.distance);
#else
    return node.contents & slots_met(slabs, hit_.distance);
#endif
  }

  KS_HOST_DEVICE void choose_next(const WideNode& node, std::uint32_t met, Stack& stack) {
    // With these bits flipped, the highest slot is the nearest.
    const unsigned flips = (inverse_.x < 0 ? 0 : 1U) | (inverse_.y < 0 ? 0 : 2U) | (inverse_.z < 0 ? 0 : 4U);
    Siblings siblings{node.first_child, flipped(met & kNodeBits, flips) | ((node.contents & kNodeBits) >> 1U)};
    if ((met & kNodeBits) == 0) siblings = stack[--height_];
    const unsigned bit = highest_bit(siblings.bits & kNodeBits);
    siblings.bits ^= 1U << bit;
    if ((siblings.bits & kNodeBits) != 0) stack[height_++] = siblings;
    next_ = siblings.first + count_bits(siblings.bits & (kNodeBits >> 1U) & ((1U << (bit ^ 3U ^ (4 * flips))) - 1));
  }

  Sight sight_;
  Vec3f inverse_;
  Hit hit_;
  int next_ = 0;
  int height_ = 0;
  int first_shape_ = 0;
  std::uint32_t shapes_in_node_ = 0;
  std::uint32_t untested_ = 0;
  bool any_will_do_ = false;
};

/// In a device's memory.
struct WideBvhView {
  const WideNode* nodes = nullptr;  // null if all shapes are listed
  ListedShapes listed;
  CenteredBox around_tree;

  /// Whether the tree needs to be traversed, after the listed shapes gave `so_far`.
  [[nodiscard]] KS_HOST_DEVICE bool may_improve(const Ray& ray, Hit so_far, bool any_will_do) const {
    const bool is_settled = any_will_do && so_far.shape != kNoShape;
    return nodes != nullptr && !is_settled && around_tree.is_hit(ray, so_far.distance);
  }

  template <typename Counter = NoCount, typename Stops = AllOpaque>
  [[nodiscard]] KS_HOST_DEVICE Hit traverse(const Ray& ray, float reach, bool any_will_do, Counter&& counter = {},
                                            Stops stops = {}) const {
    const Sight sight(ray);
    WideTraversal traversal(sight, listed.closest(ray, reach, counter, stops), any_will_do);
    WideTraversal::Stack stack;
    while (nodes != nullptr && traversal.has_node()) {
      counter.count_node();
      traversal.test_node(nodes, stack);
      for (; traversal.has_shape(); counter.count_shape()) traversal.test_shape(listed.shapes, stops);
    }
    return traversal.hit();
  }
};

}  // namespace kernelscope::raytracer
