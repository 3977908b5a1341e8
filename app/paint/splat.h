// Adds the light of points and lines to pixels. The sums are whole numbers, so the order of the atomics cannot change
// the picture.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/paint/points_picture.h"
#include "kernels/runtime/atomic.h"

namespace kernelscope::splat {

/// From the world to pixels, counted from the top left.
struct Projection {
  Vec3f eye;
  CameraAxes axes;
  float pixels_at_unit_depth;
  float focus_distance;
  Size view;

  /// Converts to camera space: the distances to the right of the eye, above it and ahead of it.
  [[nodiscard]] KS_HOST_DEVICE Vec3f seen(Vec3f place) const {
    return {dot(place - eye, axes.right), dot(place - eye, axes.up), dot(place - eye, axes.forward)};
  }
  [[nodiscard]] KS_HOST_DEVICE Vec3f pixel_of(Vec3f seen) const {
    const float scale = pixels_at_unit_depth / seen.z;
    return {(0.5F * static_cast<float>(view.width)) + (seen.x * scale),
            (0.5F * static_cast<float>(view.height)) - (seen.y * scale), 0};
  }
  [[nodiscard]] KS_HOST_DEVICE float near() const { return kNearFraction * focus_distance; }
};

// These are the figures of shaders/points.vert.
inline constexpr float kBrightestPoint = 6;
inline constexpr float kPointGain = 0.42F;
inline constexpr float kMaxNearness = 2;
inline constexpr float kMeanMagnitude = 0.87F;  // rounded up

/// A point's color lies between two neighbours in its palette. So a pixel keeps how much it has of each, and a point
/// adds to both with one 64-bit atomic. A palette of three colors has two such pairs.
struct AddPoint {
  const Vec4f* points;
  Vec4<unsigned>* sums;
  Projection projection;
  PointLook look;
  float units;  // the fixed-point scale: what a light of 1 adds to a sum
  bool has_two_pairs;
  bool is_one_pixel;  // whether each point's light all goes to the pixel that it lies in

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Vec4f point = points[index];
    const Vec3f seen = projection.seen(point.xyz());
    const Vec3f at = projection.pixel_of(seen);
    const Size view = projection.view;
    const bool is_in_view = seen.z > projection.near() && at.x >= 0 && at.y >= 0 &&
                            at.x < static_cast<float>(view.width) && at.y < static_cast<float>(view.height);
    if (!is_in_view) return;

    float share = std::fmin(std::fmax(point.w, 0.0F), 1.0F);
    const int pair = has_two_pairs && share >= 0.5F ? 1 : 0;
    if (has_two_pairs) share = (2 * share) - static_cast<float>(pair);
    const float light = units * light_of(index, seen.z);
    const auto add = [&](int x, int y, float amount) {
      const auto whole = [&](float part) {
        return static_cast<unsigned long long>(static_cast<unsigned>(std::rint(amount * part)));
      };
      auto* pairs = reinterpret_cast<unsigned long long*>(sums + (static_cast<std::ptrdiff_t>(y) * view.width) + x);
      atomic_add(pairs[pair], whole(1 - share) | (whole(share) << 32U));
    };
    const float radius = look.diameter / 2;
    if (is_one_pixel) {
      // This is the falloff below, summed over the disc.
      add(static_cast<int>(at.x), static_cast<int>(at.y), light * radius * radius * (std::numbers::pi_v<float> / 3));
      return;
    }
    const auto first = [&](float center) { return std::max(static_cast<int>(std::ceil(center - radius - 0.5F)), 0); };
    const auto end = [&](float center, int side) {
      return std::min(static_cast<int>(std::ceil(center + radius - 0.5F)), side);
    };
    const float inverse_area = 1 / (radius * radius);
    for (int y = first(at.y); y < end(at.y, view.height); ++y) {
      for (int x = first(at.x); x < end(at.x, view.width); ++x) {
        const Vec3f offset = Vec3f{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0} - at;
        const float falloff = 1 - (dot(offset, offset) * inverse_area);
        if (falloff > 0) add(x, y, light * falloff * falloff);
      }
    }
  }

  /// Nearer points are brighter, and each has its own magnitude, as stars do.
  [[nodiscard]] KS_HOST_DEVICE float light_of(std::size_t index, float depth) const {
    const float turns = static_cast<float>(index % 4096) * 0.618034F;
    const float draw = turns - std::floor(turns);
    const float cube = draw * draw * draw;
    const float magnitude = 0.55F + (4 * cube * cube * cube * cube);
    const float nearness = std::fmin(std::fmax(projection.focus_distance / depth, 0.5F), kMaxNearness);
    return std::fmin(kPointGain * look.brightness * magnitude * nearness * nearness, kBrightestPoint);
  }
};

inline constexpr float kLineUnits = 4096;  // the fixed-point scale: what a light of 1 adds to a sum

/// A thread for each line. It lights one pixel in each column that the line crosses, or in each row if it is steep.
struct AddLine {
  const LineSegment* lines;
  Vec4<unsigned>* sums;
  Projection projection;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const LineSegment line = lines[index];
    const Vec3f start = projection.seen(line.from.position);
    const Vec3f finish = projection.seen(line.to.position);
    const float near = projection.near();
    if (start.z <= near && finish.z <= near) return;
    const Vec3f at_near = mix(start, finish, (near - start.z) / (finish.z - start.z));
    Vec3f from = projection.pixel_of(start.z > near ? start : at_near);
    Vec3f to = projection.pixel_of(finish.z > near ? finish : at_near);
    if (!std::isfinite(from.x + from.y + to.x + to.y)) return;
    Size view = projection.view;
    const bool is_steep = std::fabs(to.y - from.y) > std::fabs(to.x - from.x);
    if (is_steep) {
      from = {from.y, from.x, 0};
      to = {to.y, to.x, 0};
      view = {view.height, view.width};
    }
    const auto column_after = [&](float x) {
      return static_cast<int>(std::fmin(std::fmax(std::ceil(x - 0.5F), 0.0F), static_cast<float>(view.width)));
    };
    for (int x = column_after(std::fmin(from.x, to.x)); x < column_after(std::fmax(from.x, to.x)); ++x) {
      const float along = (static_cast<float>(x) + 0.5F - from.x) / (to.x - from.x);
      const float height = from.y + (along * (to.y - from.y));
      if (height < 0 || height >= static_cast<float>(view.height)) continue;
      const auto y = static_cast<std::ptrdiff_t>(height);
      const Vec3f light = mix(light_of(line.from), light_of(line.to), along);
      Vec4<unsigned>& sum = sums[is_steep ? (static_cast<std::ptrdiff_t>(x) * view.height) + y : (y * view.width) + x];
      atomic_add(sum.x, static_cast<unsigned>(std::rint(light.x)));
      atomic_add(sum.y, static_cast<unsigned>(std::rint(light.y)));
      atomic_add(sum.z, static_cast<unsigned>(std::rint(light.z)));
    }
  }

  KS_HOST_DEVICE static Vec3f light_of(const LineEnd& end) {
    return Vec3<int>{end.light.r, end.light.g, end.light.b}.as<float>() *
           (static_cast<float>(end.light.a) * kLineUnits / (255 * 255));
  }
};

}  // namespace kernelscope::splat
