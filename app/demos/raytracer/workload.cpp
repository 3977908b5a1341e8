#include "app/demos/raytracer/workload.h"

#include <utility>
#include <vector>

#include "app/core/canvas.h"
#include "app/demos/raytracer/checks.h"
#include "app/demos/raytracer/herd.h"
#include "app/demos/raytracer/settings.h"

namespace kernelscope::raytracer {
namespace {

class Render final : public Workload {
 public:
  Render(Device device, std::shared_ptr<const BuiltScene> built, std::string_view environment, const Shot& shot,
         Size size, int samples)
      : built_(std::move(built)),
        environment_(device, environment),
        scene_(device, *built_),
        shot_(shot),
        film_(device, size),
        picture_(device, size),
        samples_(samples) {
    environment_.surround(scene_, built_->scene.sky);
  }

  void run(Kernel kernel) override {
    film_.restart();
    film_.expose(kernel, scene_, shot_, std::int64_t{samples_} * kPhases);
    film_.develop(0, picture_.view());
  }

  void verify(Kernel kernel, Checks& checks) override {
    check_known_scenes(scene_.device(), kernel, checks);
    check_camera_hits(scene_.hierarchy(), kernel, built_->scene.shapes, shot_.lens, film_.size(), checks);
    const std::vector<Vec4f> radiance = run_poisoned(kernel);
    check_picture(film_, 0, picture_.download(), checks);
    if (kernel == Kernel::kTuned) compare_with_simple(radiance, checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(film_.size().area()) * samples_, "paths"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = static_cast<double>(film_.size().area() * ((2 * sizeof(Vec4f)) + sizeof(Rgba8)))};
  }

 private:
  std::vector<Vec4f> run_poisoned(Kernel kernel) {
    film_.restart_poisoned();
    picture_.buffer().fill_with_byte(kPixelPoison);
    run(kernel);
    return film_.download();
  }

  /// The simple and the tuned kernel trace the same paths, so their pictures should nearly match. They differ only
  /// where rounding sends a path another way.
  void compare_with_simple(const std::vector<Vec4f>& tuned, Checks& checks) {
    constexpr double kRelativeTolerance = 0.01;
    const std::vector<Vec4f> simple = run_poisoned(Kernel::kSimple);
    double difference = 0;
    double total = 0;
    for (std::size_t index = 0; index < simple.size(); ++index) {
      difference += length(tuned[index].xyz() - simple[index].xyz());
      total += length(simple[index].xyz());
    }
    checks.expect_within("radiance against the simple kernel", difference == 0 ? 0 : difference / total,
                         kRelativeTolerance);
  }

  std::shared_ptr<const BuiltScene> built_;
  Environment environment_;
  DeviceScene scene_;
  Shot shot_;
  Film film_;
  Image<Rgba8> picture_;
  int samples_;
};

Case standard_case(const std::string& name, SceneName scene, Device device) {
  const bool is_gpu = device.is_gpu();
  const Size size = is_gpu ? Size{1920, 1080} : Size{320, 180};
  return {"raytracer/" + name + "-" + std::to_string(size.height) + "p", [=] {
            const Staging staging = staging_of(scene);
            const Settings settings{static_cast<Source>(scene), staging.lamp, staging.aperture, staging.focus};
            return make_workload(device, std::make_shared<BuiltScene>(device, build_scene(scene, staging.lamp)),
                                 kOwnSky, shot_of(settings, camera_of(staging), 1), size,
                                 is_gpu ? kDefaultSamples : kDefaultSamplesOnCpu);
          }};
}

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, std::shared_ptr<const BuiltScene> built,
                                        std::string_view environment, const Shot& shot, Size size, int samples) {
  return std::make_unique<Render>(device, std::move(built), environment, shot, size, samples);
}

std::vector<Case> standard_cases(const Frame& frame, const std::shared_ptr<const Model>& model) {
  const auto herd = [&](const std::string& name, HerdRays rays) -> Case {
    const bool is_gpu = frame.device.is_gpu();
    return {"raytracer/" + name + (is_gpu ? "" : "-256k"),
            [=] { return make_herd(frame.device, model.get(), rays, is_gpu ? 4096 : 512, frame.seed); }};
  };
  const Case build{frame.device.is_gpu() ? "raytracer/build" : "raytracer/build-8",
                   [=] { return make_herd_build(frame.device, model.get(), frame.seed); }};
  return {build, herd("primary", HerdRays::kPrimary), herd("random", HerdRays::kRandom),
          standard_case("cornell", SceneName::kCornell, frame.device),
          standard_case("knot", SceneName::kKnot, frame.device)};
}

}  // namespace kernelscope::raytracer
