// What --environment puts round a scene.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/raytracer/scene.h"

namespace kernelscope::raytracer {

inline constexpr std::string_view kOwnSky = "auto";

/// Throws InputError unless it is kOwnSky, a level of 0 or more, or a .hdr file's name.
void require_environment(std::string_view text);

class Environment {
 public:
  Environment() = default;
  /// Throws InputError if its file cannot be read.
  Environment(Device device, std::string_view text);

  /// This object must stay alive for as long as `scene` uses it.
  void surround(DeviceScene& scene, const Sky& scene_sky) const;

 private:
  std::optional<Sky> uniform_;
  std::optional<Panorama> panorama_;
};

}  // namespace kernelscope::raytracer
