#include <fmt/core.h>

#include "app/gl/window.h"
#include "app/modes/headless.h"
#include "app/modes/modes.h"

namespace kernelscope {
namespace {

constexpr double kBytesInMebibyte = 1024.0 * 1024;

std::string version_text(int version) {
  return version == 0 ? "none" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Json describe_gpus() {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : cuda_inventory().gpus) {
    gpus.push_back({{"ordinal", gpu.ordinal},
                    {"name", gpu.name},
                    {"compute_capability", fmt::format("{}.{}", gpu.major, gpu.minor)},
                    {"multiprocessors", gpu.multiprocessors},
                    {"memory_bytes", gpu.memory_bytes}});
  }
  return gpus;
}

Json describe_route(const Machine& machine) {
  return {{"device", machine.device.name()},
          {"route", name_of(machine.route)},
          {"why", machine.why},
          {"gl_renderer", machine.has_gl ? gl_renderer() : "none"},
          {"gl_version", machine.has_gl ? gl_version() : "none"}};
}

Json describe_headless(const Options& options) {
  const Headless headless(options, GlNeed::kIfThereIsOne);
  Json json = describe_route(headless.machine());
  if (!headless.why_no_gl().empty()) json["why_no_gl"] = headless.why_no_gl();
  return json;
}

/// A window may get another renderer than EGL does, as on a laptop with two GPUs. Null with no display.
Json describe_window(const Options& options) {
  std::optional<Window> window;
  try {
    window.emplace(Size{1, 1});
  } catch (const Unavailable&) {
    return nullptr;
  }
  return describe_route(choose_machine(options.machine, &*window));
}

void print_route(const char* heading, const Json& route) {
  const auto text = [&](const char* key) { return route.value(key, ""); };
  fmt::print("\n{}\n", heading);
  fmt::print("  OpenGL      {}\n", route.contains("why_no_gl") ? "none: " + text("why_no_gl")
                                                               : text("gl_renderer") + ", " + text("gl_version"));
  fmt::print("  Device      {}\n  Route       {}: {}\n", text("device"), text("route"), text("why"));
}

}  // namespace

ExitStatus run_info(const Options& options) {
  const CudaInventory& cuda = cuda_inventory();
  Json json = describe_headless(options);
  json["window"] = describe_window(options);
  json["version"] = KERNELSCOPE_VERSION;
  json["cuda_driver"] = version_text(cuda.driver_version);
  json["cuda_runtime"] = version_text(cuda.runtime_version);
  json["cuda_devices"] = describe_gpus();
  if (options.json) {
    fmt::print("{}", text_of(json));
    return kSuccess;
  }
  fmt::print("kernelscope {}\n", KERNELSCOPE_VERSION);
  fmt::print("CUDA driver   {}\nCUDA runtime  {}\n", version_text(cuda.driver_version),
             version_text(cuda.runtime_version));
  if (cuda.gpus.empty()) fmt::print("CUDA devices  none\n");
  for (const GpuInfo& gpu : cuda.gpus) {
    fmt::print("CUDA device {} {}, compute capability {}.{}, {} multiprocessors, {:.0f} MiB\n", gpu.ordinal, gpu.name,
               gpu.major, gpu.minor, gpu.multiprocessors, static_cast<double>(gpu.memory_bytes) / kBytesInMebibyte);
  }
  print_route("Headless", json);
  if (json["window"].is_null()) {
    fmt::print("\nIn a window\n  There is no display.\n");
  } else {
    print_route("In a window", json["window"]);
  }
  return kSuccess;
}

}  // namespace kernelscope
