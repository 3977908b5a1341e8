#include "app/demos/raytracer/raytracer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/demos/raytracer/checks.h"
#include "app/demos/raytracer/workload.h"
#include "kernels/raytracer/built_in_scenes.h"
#include "kernels/raytracer/film.h"
#include "kernels/raytracer/probe.h"

namespace kernelscope {
namespace raytracer {
namespace {

constexpr int kDefaultBounces = 8;
constexpr int kDefaultSamples = 16;
constexpr int kDefaultSamplesOnCpu = 4;
constexpr int kBestFrames = 256;
constexpr int kBestFramesOnCpu = 6;
constexpr Range kFocusRange{0.1, 1000};
constexpr Range kLightRange{-20, 20};

/// The parameters that radiance depends on.
struct Settings {
  SceneName scene = SceneName::kKnot;
  Lamp lamp;
  float aperture = 0;
  float focus = 1;
  int bounces = kDefaultBounces;

  bool operator==(const Settings&) const = default;
};

Camera camera_of(const Staging& staging) { return {staging.eye, staging.target, staging.fov}; }

Shot shot_of(const Settings& settings, const Camera& camera, std::uint64_t seed) {
  const CameraAxes axes = camera.axes();
  return {{camera.eye, axes.right, axes.up, axes.forward, camera.half_height(), settings.aperture, settings.focus},
          settings.bounces,
          seed};
}

double clamped(float value, Range range) { return std::clamp(widen(value), range.min, range.max); }

Case standard_case(const std::string& name, SceneName scene, Device device) {
  const bool is_gpu = device.is_gpu();
  const Size size = is_gpu ? Size{1920, 1080} : Size{320, 180};
  return {"raytracer/" + name + "-" + std::to_string(size.height) + "p", [=] {
            const Staging staging = staging_of(scene);
            const Settings settings{scene, staging.lamp, staging.aperture, staging.focus};
            return make_workload(device, build_scene(scene, staging.lamp), shot_of(settings, camera_of(staging), 1),
                                 size, is_gpu ? kDefaultSamples : kDefaultSamplesOnCpu);
          }};
}

class RayTracer final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("scene", settings_.scene, {"knot", "cornell", "marbles"}, "What to render");
    parameters.add("aperture", settings_.aperture, {0, 1}, "Diameter of the lens; 0 keeps everything sharp")
        .default_from([this] { return widen(staging().aperture); });
    parameters.add("focus", settings_.focus, kFocusRange, "How far ahead the sharp plane lies; a click sets it")
        .logarithmic()
        .default_from([this] { return widen(staging().focus); });
    parameters.add("bounces", settings_.bounces, {0, 64}, "The most surfaces that light may scatter from");
    parameters.add("samples", samples_, {1, 4096}, "Paths a pixel a frame; a window traces fewer to stay lively")
        .logarithmic()
        .on_cpu(kDefaultSamplesOnCpu);
    parameters.add("light", settings_.lamp.position, kLightRange, "Centre of the lamp; shift-drag moves it")
        .default_from([this] { return widen(staging().lamp.position); });
    parameters.add_color("light-color", settings_.lamp.color, {0, 100}, "Of the lamp; 1 is its usual brightness")
        .default_from([this] { return widen(staging().lamp.color); });
    parameters.add("exposure", exposure_, {-10, 10}, "Stops of brightness before tone mapping");
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override { return camera_of(staging()); }

  void restart() override {
    if (film_) film_->restart();
  }

  void prepare(const Frame& frame) override {
    if (!film_ || film_->size() != frame.size) film_ = std::make_unique<Film>(frame.device, frame.size);
    if (!scene_ || settings_.scene != filmed_.settings.scene || settings_.lamp != filmed_.settings.lamp) {
      const Scene scene = build_scene(settings_.scene, settings_.lamp);
      scene_ = std::make_unique<DeviceScene>(frame.device, scene);
      shapes_ = scene.shapes;
    }
    const Subject subject{settings_, frame.camera, frame.seed};
    if (subject != filmed_) film_->restart();
    filmed_ = subject;
  }

  void step(const Frame& frame, Canvas& canvas) override {
    const Shot shot = shot_of(settings_, frame.camera, frame.seed);
    paths_ = film_->expose(frame.kernel, *scene_, shot, slices_for(frame));
    film_->develop(exposure_, canvas.image(frame.size));
    developed_exposure_ = exposure_;
  }

  void point(const Frame& frame, const Pointer& pointer, Parameters& parameters) override {
    const Lens lens = shot_of(settings_, frame.camera, frame.seed).lens;
    if (pointer.gesture == Pointer::Gesture::kClick) {
      focus_under(pointer, lens, frame.size, parameters);
    } else {
      drag_lamp(pointer, lens, frame.size, parameters);
    }
  }

  [[nodiscard]] Work work() const override { return {paths_, "paths"}; }

  Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double rate) override {
    if (!film_ || !scene_) return {};
    return {{"samples_per_pixel", "Samples a pixel", static_cast<double>(film_->slices()) / kPhases},
            {"paths_per_second", "Paths a second", rate},
            {"primitives", "Primitives", static_cast<double>(shapes_.size())},
            {"bvh_nodes", "BVH nodes", static_cast<double>(scene_->node_count())},
            {"lights", "Lights", static_cast<double>(scene_->view().lights.count)}};
  }

  Data results(const Canvas& canvas, std::string_view extension) override {
    const Size size = film_->size();
    if (extension == ".png") return Picture{size, canvas.read<Rgba8>(LayerKind::kImage)};
    Array array{.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), 3}};
    array.values.reserve(3 * size.area());
    for (const Vec4f& pixel : film_->download()) array.values.insert(array.values.end(), {pixel.x, pixel.y, pixel.z});
    return array;
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    if (!film_ || !scene_) return;
    check_picture(*film_, developed_exposure_, canvas.read<Rgba8>(LayerKind::kImage), checks);
    check_camera_hits(*scene_, shapes_, shot_of(filmed_.settings, filmed_.camera, filmed_.seed).lens, film_->size(),
                      checks);
  }

  void autotest(Trials& trials) override {
    check_known_scenes(trials.frame().device, trials.frame().kernel, trials.checks());
    check_random_hits(trials.frame().device, trials.checks());
    trials.run("knot", {{"samples", "2"}}, 2);
    trials.run("cornell", {{"scene", "cornell"}, {"samples", "3"}, {"exposure", "1.5"}}, 1, {31, 67});
    trials.run("marbles", {{"scene", "marbles"}, {"samples", "1"}}, 3, {65, 9});
    trials.run("one pixel", {{"scene", "cornell"}, {"samples", "67"}}, 1, {1, 1});
    trials.run("extremes",
               {{"scene", "marbles"},
                {"samples", "2"},
                {"bounces", "64"},
                {"aperture", "1"},
                {"focus", "0.1"},
                {"light", "0,0,0"},
                {"light-color", "100,0,100"},
                {"exposure", "10"}},
               1, {17, 23});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, build_scene(settings_.scene, settings_.lamp),
                         shot_of(settings_, frame.camera, frame.seed), frame.size, samples_);
  }

  std::vector<Case> cases(const Frame& frame) override {
    return {standard_case("cornell", SceneName::kCornell, frame.device),
            standard_case("knot", SceneName::kKnot, frame.device)};
  }

 private:
  /// What the samples on the film are samples of.
  struct Subject {
    Settings settings;
    Camera camera;
    std::uint64_t seed = 0;

    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] Staging staging() const { return staging_of(settings_.scene); }

  [[nodiscard]] std::int64_t slices_for(const Frame& frame) const {
    const std::int64_t done = film_->slices();
    // A pause lets the first sample finish, so that a change made during it does not leave a blocky picture.
    const std::int64_t wanted = frame.paused && done > 0 ? kPhases - done : std::int64_t{samples_} * kPhases;
    if (wanted <= 0) return 0;
    const double affordable = std::round(frame.allowance * kPhases / static_cast<double>(frame.size.area()));
    const auto slices = static_cast<std::int64_t>(std::clamp(affordable, 1.0, static_cast<double>(wanted)));
    // Where there is time for a whole sample, ending on one saves the next step two small launches.
    return slices < kPhases ? slices : slices - ((done + slices) % kPhases);
  }

  void focus_under(const Pointer& pointer, const Lens& lens, Size size, Parameters& parameters) const {
    if (!scene_) return;
    const Ray ray =
        lens.ray(size, pointer.x * static_cast<float>(size.width), pointer.y * static_cast<float>(size.height));
    const float distance = cast_probes(*scene_, std::array{Probe{ray}}).front().distance;
    parameters.set("focus", clamped(distance * dot(ray.direction, lens.forward), kFocusRange));
  }

  /// Parallel to the view, and as fast as the pointer where the lamp is in sight.
  void drag_lamp(const Pointer& pointer, const Lens& lens, Size size, Parameters& parameters) const {
    constexpr float kLeastDepth = 1;  // so that a lamp beside or behind the eye still moves
    const Vec3f from = settings_.lamp.position;
    const float view_height =
        2 * lens.half_height * std::max(std::abs(dot(from - lens.eye, lens.forward)), kLeastDepth);
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    const Vec3f to = from + (((lens.right * (pointer.moved_x * aspect)) - (lens.up * pointer.moved_y)) * view_height);
    parameters.set("light", Vec3d{clamped(to.x, kLightRange), clamped(to.y, kLightRange), clamped(to.z, kLightRange)});
  }

  Settings settings_;
  int samples_ = kDefaultSamples;
  float exposure_ = 0;

  std::vector<Shape> shapes_;  // as described, for the reference
  std::unique_ptr<DeviceScene> scene_;
  std::unique_ptr<Film> film_;
  Subject filmed_;
  float developed_exposure_ = 0;
  double paths_ = 0;
};

}  // namespace
}  // namespace raytracer

DemoInfo raytracer_demo() {
  return {.name = "raytracer",
          .summary = "A progressive path tracer with glass, metal, soft shadows and depth of field",
          .about =
              "Each pixel follows paths of light backwards through a BVH, aims a shadow ray at a lamp at every bounce, "
              "and averages what it finds. Paths differ in length, so the tuned kernel gives a lane a new path as soon "
              "as its last one ends. It is bound by warps diverging in the BVH, not by memory.",
          .gestures = "Click to focus there. Shift-drag to move the light.",
          .formats = {".npy", ".hdr", ".png"},
          .best_frames = raytracer::kBestFrames,
          .best_frames_on_cpu = raytracer::kBestFramesOnCpu,
          .make = make_demo<raytracer::RayTracer>};
}

}  // namespace kernelscope
