#include "app/demos/demo_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/names.h"
#include "app/demos/filters/filters.h"
#include "app/demos/nbody/nbody.h"
#include "app/demos/raytracer/raytracer.h"
#include "app/demos/sine.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

std::span<const DemoInfo> all_demos() {
  static const std::vector<DemoInfo> demos{
      nbody_demo(), raytracer_demo(), sine_demo(), sobel_demo(), box_demo(), denoise_demo(),
  };
  return demos;
}

const DemoInfo& find_demo(std::string_view name, std::span<const DemoInfo> demos) {
  const auto found = std::ranges::find(demos, lower_case(name), &DemoInfo::name);
  if (found != demos.end()) return *found;
  std::vector<std::string_view> names;
  std::ranges::transform(demos, std::back_inserter(names), &DemoInfo::name);
  throw InputError(fmt::format("unknown demo '{}'; did you mean {}?", name, nearest_name(name, names)));
}

}  // namespace kernelscope
