// The work of one launch: a range of samples for the pixels in a range of phases (see interleave.h).
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/raytracer/interleave.h"
#include "kernels/raytracer/lens.h"
#include "kernels/raytracer/path.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::raytracer {

struct Pass {
  SceneView scene;
  Lens lens;
  PathRules rules;
  std::uint32_t seed = 0;
  Vec4f* film = nullptr;  // mean radiance, and the number of samples in it
  Size size;
  int first_phase = 0;
  int phases = kPhases;
  int first_sample = 0;
  int samples = 1;

  /// A job is one pixel. Jobs are ordered tile by tile, so that a warp's camera rays are similar and diverge little.
  [[nodiscard]] KS_HOST_DEVICE unsigned jobs() const { return static_cast<unsigned>(tiles_of(size).area()) * phases; }

  /// In a tile on the edge, it may lie outside the picture.
  [[nodiscard]] KS_HOST_DEVICE Pixel pixel_of(unsigned job) const {
    return pixel_of(job, job / phases, job / phases / tiles_of(size).width);
  }
  /// For a caller that has a quicker way to the job's tile, and to that tile's row.
  [[nodiscard]] KS_HOST_DEVICE Pixel pixel_of(unsigned job, unsigned tile, unsigned row) const {
    const Pixel place = place_in_tile(first_phase + static_cast<int>(job - (tile * phases)));
    const unsigned column = tile - (row * tiles_of(size).width);
    return {static_cast<int>(column * kTileSide) + place.x, static_cast<int>(row * kTileSide) + place.y};
  }

  [[nodiscard]] KS_HOST_DEVICE bool contains(Pixel pixel) const {
    return pixel.x < size.width && pixel.y < size.height;
  }

  /// `sample` counts from 0 in this pass.
  [[nodiscard]] KS_HOST_DEVICE Path start_path(Pixel pixel, int sample) const {
    const auto number = static_cast<std::uint32_t>(first_sample + sample);
    return {Sampler(seed, index_of(pixel), number), scene.firefly_limit * std::sqrt(static_cast<float>(number + 1))};
  }

  [[nodiscard]] KS_HOST_DEVICE Ray camera_ray(Pixel pixel, const Draws& draws) const {
    return lens.ray(size, static_cast<float>(pixel.x) + draws[0].u, static_cast<float>(pixel.y) + draws[0].v, draws[1]);
  }

  /// Adds this pass's samples, given as their sum. The film stores a mean, since a long sum would lose float precision.
  KS_HOST_DEVICE void record(Pixel pixel, Vec3f sum) const {
    Vec4f& stored = film[index_of(pixel)];
    const Vec4f before = first_sample == 0 ? Vec4f{} : stored;
    const auto added = static_cast<float>(samples);
    stored = with_w(mix(before.xyz(), sum / added, added / (before.w + added)), before.w + added);
  }

  /// Follows a pixel's paths one after another.
  template <typename View>
  KS_HOST_DEVICE void trace_pixel(const View& bvh, unsigned job) const {
    const Pixel pixel = pixel_of(job);
    if (!contains(pixel)) return;
    const AlphaTest stops{&scene};
    Vec3f sum;
    for (int sample = 0; sample < samples; ++sample) {
      Path path = start_path(pixel, sample);
      path.leave_from(camera_ray(pixel, path.draw()));
      for (bool goes_on = true; goes_on;) {
        Shadow shadow;
        goes_on = path.bounce<true>(scene, rules, bvh.traverse(path.ray(), kFar, false, NoCount(), stops), shadow);
        if (shadow.matters() && bvh.traverse(shadow.ray, shadow.reach, true, NoCount(), stops).shape == kNoShape)
          path.add_light(shadow.light);
      }
      sum += path.radiance();
    }
    record(pixel, sum);
  }

 private:
  [[nodiscard]] KS_HOST_DEVICE std::uint32_t index_of(Pixel pixel) const {
    return (static_cast<std::uint32_t>(pixel.y) * size.width) + pixel.x;
  }
};

void trace_simple(Device device, const Pass& pass);
void trace_on_cpu(const Pass& pass);
/// Only on a GPU. `next_path` is one word of scratch in its memory, and `radiances` is more, which is enlarged as
/// needed.
void trace_tuned(Device device, const Pass& pass, unsigned* next_path, Buffer<Vec3f>& radiances);

}  // namespace kernelscope::raytracer
