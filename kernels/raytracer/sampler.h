// The numbers that steer a path, and the points and directions made from them.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/raytracer/geometry.h"

namespace kernelscope::raytracer {

/// Four numbers in [0, 1).
struct Draw {
  float u, v, choice, survival;
};

/// Spreads a pixel's samples evenly, which converges faster than chance. Each draw is a point of a rank-1 lattice that
/// is complete at every power of two. The lattice is shifted and its order shuffled for each pixel and each draw, so
/// that draws are independent. The numbers depend on nothing else, so it does not matter which thread traces a path.
class Sampler {
 public:
  Sampler() = default;
  KS_HOST_DEVICE Sampler(std::uint32_t seed, std::uint32_t pixel, std::uint32_t sample)
      : stream_(hash(seed + hash(pixel))), reversed_sample_(reverse_bits(sample)) {}

  KS_HOST_DEVICE Draw draw() {
    // From a search for lattices of 2^4 to 2^20 points whose closest points, in any two coordinates, are far apart.
    constexpr std::uint32_t kStrideV = 776685;
    constexpr std::uint32_t kStrideChoice = 30871;
    constexpr std::uint32_t kStrideSurvival = 494481;
    const std::uint32_t key = hash(stream_ += kGoldenRatio);
    const std::uint32_t point = shuffle(reversed_sample_, key);
    return {fraction(point), fraction((point * kStrideV) + hash(key + 1)),
            fraction((point * kStrideChoice) + hash(key + 2)), fraction((point * kStrideSurvival) + hash(key + 3))};
  }

 private:
  static constexpr std::uint32_t kGoldenRatio = 0x9E3779B9U;

  /// MurmurHash3's finaliser.
  KS_HOST_DEVICE static std::uint32_t hash(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
    return bits ^ (bits >> 16U);
  }

  /// Laine and Karras's permutation: a bit affects only higher ones, so the first 2^k samples stay a whole lattice.
  KS_HOST_DEVICE static std::uint32_t shuffle(std::uint32_t bits, std::uint32_t key) {
    bits += key;
    bits ^= bits * 0x6C50B47CU;
    bits ^= bits * 0xB82F1E52U;
    bits ^= bits * 0xC7AFE638U;
    return bits ^ (bits * 0x8D22F6E6U);
  }

  KS_HOST_DEVICE static std::uint32_t reverse_bits(std::uint32_t bits) {
    bits = ((bits & 0x55555555U) << 1U) | ((bits >> 1U) & 0x55555555U);
    bits = ((bits & 0x33333333U) << 2U) | ((bits >> 2U) & 0x33333333U);
    bits = ((bits & 0x0F0F0F0FU) << 4U) | ((bits >> 4U) & 0x0F0F0F0FU);
    bits = ((bits & 0x00FF00FFU) << 8U) | ((bits >> 8U) & 0x00FF00FFU);
    return (bits << 16U) | (bits >> 16U);
  }

  KS_HOST_DEVICE static float fraction(std::uint32_t bits) { return static_cast<float>(bits >> 8U) * 0x1p-24F; }

  std::uint32_t stream_ = 0;
  std::uint32_t reversed_sample_ = 0;
};

/// The point at height `z` that is `turn` of the way round a circle about the z axis.
KS_HOST_DEVICE inline Vec3f on_circle(float radius, float turn, float z) {
  const float angle = kPi * ((2 * turn) - 1);
#ifdef __CUDA_ARCH__
  return {radius * __cosf(angle), radius * __sinf(angle), z};  // within 1e-6 between -pi and pi
#else
  return {radius * std::cos(angle), radius * std::sin(angle), z};
#endif
}

/// Uniform over the directions whose z is within `depth` of 1.
KS_HOST_DEVICE inline Vec3f on_cap(float depth, const Draw& draw) {
  const float drop = depth * draw.u;
  return on_circle(std::sqrt(greater(drop * (2 - drop), 0)), draw.v, 1 - drop);
}

}  // namespace kernelscope::raytracer
