#pragma once

#include <string>

#include "app/core/camera.h"
#include "app/core/value.h"
#include "app/demos/raytracer/environment.h"
#include "kernels/raytracer/built_in_scenes.h"
#include "kernels/raytracer/film.h"

namespace kernelscope::raytracer {

inline constexpr int kDefaultBounces = 8;
inline constexpr int kDefaultSamples = 16;
inline constexpr int kDefaultSamplesOnCpu = 4;
inline constexpr Range kFocusRange{1e-9, 1e12};
inline constexpr Range kLightRange{-20, 20};

/// The built-in scenes, in their order, and then the file.
enum class Source : std::uint8_t { kKnot, kCornell, kMarbles, kFlag, kFile };

/// The parameters that radiance depends on.
struct Settings {
  Source scene = Source::kKnot;
  Lamp lamp;
  float aperture = 0;
  float focus = 1;
  int flag_cells = 1024;
  int bounces = kDefaultBounces;
  Sampling sampling = Sampling::kBoth;
  std::string environment{kOwnSky};

  bool operator==(const Settings&) const = default;
};

inline Camera camera_of(const Staging& staging) { return {staging.eye, staging.target, staging.fov}; }

inline Shot shot_of(const Settings& settings, const Camera& camera, std::uint64_t seed) {
  const CameraAxes axes = camera.axes();
  return {{camera.eye, axes.right, axes.up, axes.forward, camera.half_height(), settings.aperture, settings.focus},
          settings.bounces,
          seed,
          settings.sampling};
}

}  // namespace kernelscope::raytracer
