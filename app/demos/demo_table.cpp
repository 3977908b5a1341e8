#include "app/demos/demo_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/names.h"
#include "app/demos/compute/compute.h"
#include "app/demos/filters/filters.h"
#include "app/demos/nbody/nbody.h"
#include "app/demos/raytracer/raytracer.h"
#include "app/demos/sine/sine.h"
#include "app/demos/volumes/volumes.h"
#include "app/live/live.h"
#include "app/os/text.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

namespace {

std::vector<DemoInfo>& table() {
  static std::vector<DemoInfo> demos{
      nbody_demo(),       raytracer_demo(), sine_demo(),       live_demo(),    sobel_demo(),
      box_demo(),         gaussian_demo(),  bilateral_demo(),  denoise_demo(), histogram_demo(),
      summed_area_demo(), lyapunov_demo(),  isosurface_demo(), fusion_demo(),  ode_demo(),
      align_demo(),       nonce_demo(),     sort_demo(),       reduce_demo(),
  };
  return demos;
}

}  // namespace

std::span<const DemoInfo> all_demos() { return table(); }

void add_demo(DemoInfo demo) {
  const std::string& name = demo.name;
  if (name.empty() || name[0] == '-' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    throw InputError(fmt::format("a demo's name is lower-case letters, digits and dashes, and '{}' is not", name));
  }
  if (std::ranges::count(table(), name, &DemoInfo::name) != 0)
    throw InputError(fmt::format("there is already a demo called '{}'", name));
  if (demo.make == nullptr) throw InputError(fmt::format("the demo '{}' has no make function", name));
  table().push_back(std::move(demo));
}

const DemoInfo& find_demo(std::string_view name, std::span<const DemoInfo> demos) {
  const auto found = std::ranges::find(demos, lower_case(name), &DemoInfo::name);
  if (found != demos.end()) return *found;
  std::vector<std::string_view> names;
  std::ranges::transform(demos, std::back_inserter(names), &DemoInfo::name);
  throw InputError(fmt::format("unknown demo '{}'; did you mean {}?", name, nearest_name(name, names)));
}

}  // namespace kernelscope
