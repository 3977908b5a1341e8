#include "app/demos/raytracer/environment.h"

#include <fmt/format.h>

#include "app/io/image/hdr.h"
#include "app/os/file.h"
#include "app/os/inputs.h"
#include "app/os/text.h"

namespace kernelscope::raytracer {

void require_environment(std::string_view text) {
  constexpr double kMaxSkyLevel = 1e12;
  // The file is noted as an input now, because it is not read until the work starts.
  if (extension_of(text) == ".hdr") note_input(text);
  const std::optional<double> level = signed_number_from(text);
  if (level ? *level >= 0 && *level <= kMaxSkyLevel : lower_case(text) == kOwnSky || extension_of(text) == ".hdr")
    return;
  throw InputError(
      fmt::format("--environment must be a .hdr file, a level from 0 to {:g}, or auto, not '{}'", kMaxSkyLevel, text));
}

Environment::Environment(Device device, std::string_view text) {
  if (const std::optional<double> level = signed_number_from(text))
    uniform_ = Sky::uniform(Vec3d{*level, *level, *level}.as<float>());
  if (extension_of(text) != ".hdr") return;
  const Array array = decode_file(text, kGibibyte, decode_hdr);
  const Size size{static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])};
  panorama_.emplace(device, size, std::span(reinterpret_cast<const Vec3f*>(array.values.data()), size.area()));
}

void Environment::surround(DeviceScene& scene, const Sky& scene_sky) const {
  scene.set_sky(uniform_.value_or(scene_sky), panorama_ ? panorama_->view() : PanoramaView());
}

}  // namespace kernelscope::raytracer
