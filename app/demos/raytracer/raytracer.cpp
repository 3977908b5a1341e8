#include "app/demos/raytracer/raytracer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/core/progressive_image.h"
#include "app/demos/raytracer/checks.h"
#include "app/demos/raytracer/gestures.h"
#include "app/demos/raytracer/hierarchy_checks.h"
#include "app/demos/raytracer/settings.h"
#include "app/demos/raytracer/workload.h"
#include "app/io/mesh/scene_file.h"
#include "app/os/text.h"
#include "kernels/raytracer/flag.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace raytracer {
namespace {

constexpr int kBestFrames = 256;
constexpr int kBestFramesOnCpu = 6;

constexpr int kFlagCellsOnCpu = 64;
constexpr float kStepsForWhite = 40;

enum class View : std::uint8_t { kPicture, kSteps };

class RayTracer final : public Demo, public PointerHandler {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("scene", settings_.scene, {"knot", "cornell", "marbles", "flag", "file"}, "What to render")
        .reset_by_file()
        .default_from([this] { return model_ ? "file" : "knot"; });
    parameters
        .add_text("environment", settings_.environment, "a .hdr file, a level, or auto", require_environment,
                  "The sky: a panorama, one radiance all round, or the scene's own")
        .extension = ".hdr";
    parameters.add("aperture", settings_.aperture, {0, 1e9}, "Diameter of the lens; 0 keeps everything sharp")
        .slider_from([this] { return Range{0, staging().focus / 8}; })
        .default_from([this] { return widen(staging().aperture); });
    parameters.add("focus", settings_.focus, kFocusRange, "How far ahead the sharp plane lies; a click sets it")
        .logarithmic()
        .slider_from([this] { return Range{staging().focus / 100, staging().focus * 100}; })
        .default_from([this] { return widen(staging().focus); });
    parameters.add("bounces", settings_.bounces, {0, 64}, "The most surfaces that light may scatter from");
    parameters.add("samples", samples_, {1, 4096}, "Paths a pixel a frame; a window traces fewer to stay lively")
        .logarithmic()
        .on_cpu(kDefaultSamplesOnCpu);
    parameters
        .add("light", settings_.lamp.position, kLightRange, "Center of a built-in scene's lamp; shift-drag moves it")
        .default_from([this] { return widen(staging().lamp.position); });
    parameters.add_color("light-color", settings_.lamp.color, {0, 100}, "The lamp's color; 1 is its usual brightness")
        .default_from([this] { return widen(staging().lamp.color); });
    parameters.add("exposure", exposure_, {-10, 10}, "Stops of brightness before tone mapping");
    parameters.add("sampling", settings_.sampling, {"both", "lights", "materials"},
                   "How paths find light; all three give one picture in the end");
    parameters.add("view", view_, {"picture", "steps"},
                   "Or a heat map of the nodes and shapes that each camera ray tests");
    parameters.add("cloth", settings_.flag_cells, {2, 1024}, "Squares along the flag, which is half as high")
        .logarithmic()
        .on_cpu(kFlagCellsOnCpu);
    parameters.hide_while([this] { return settings_.scene != Source::kFlag; }, {"cloth"});
    parameters.hide_while([this] { return is_file(); }, {"light"});
    parameters.hide_while([this] { return is_file() || view_ == View::kSteps; }, {"light-color"});
    parameters.hide_while([this] { return view_ == View::kSteps; },
                          {"environment", "aperture", "bounces", "samples", "exposure", "sampling"});
    parameters.hide_while([this] { return view_ == View::kSteps || settings_.aperture == 0; }, {"focus"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    Camera camera = camera_of(staging());
    if (is_file() && model_) camera.origin = model_->origin;
    return camera;
  }

  void restart() override {
    if (film_) film_->restart();
  }

  void load(const std::filesystem::path& file) override {
    model_ = load_model(file, Reuse::kIfHeld);
    scene_.reset();
    film_.reset();  // it sizes its launches by the last scene's speed
  }

  void prepare(const Frame& frame) override {
    if (!film_ || film_->size() != frame.size) film_ = std::make_unique<Film>(frame.device, frame.size);
    if (settings_.environment != filmed_.settings.environment) {
      environment_ = {frame.device, settings_.environment};
      filmed_.settings.environment = settings_.environment;
      film_->restart();
    }
    if (!scene_ || settings_.scene != filmed_.settings.scene || settings_.flag_cells != filmed_.settings.flag_cells ||
        (!is_file() && settings_.lamp != filmed_.settings.lamp)) {
      scene_.reset();
      flag_.reset();
      built_ = build(frame.device);
      if (settings_.scene == Source::kFlag) flag_.emplace(frame.device, built_->scene.shapes, settings_.flag_cells);
      waved_at_.reset();
      scene_ = std::make_unique<DeviceScene>(frame.device, *built_);
      film_->restart();
      picture_.invalidate();
    }
    environment_.surround(*scene_, built_->scene.sky);
    const Subject subject{settings_, frame.camera, frame.seed};
    if (subject != filmed_) film_->restart();
    if (view_ != View::kSteps || frame.kernel != kernel_) picture_.invalidate();
    filmed_ = subject;
    kernel_ = frame.kernel;
  }

  void step(const Frame& frame, Canvas& canvas) override {
    const Shot shot = shot_of(settings_, frame.camera, frame.seed);
    paths_ = 0;
    if (flag_ && waved_at_ != frame.time) {
      flag_->wave(frame.time, *scene_);
      waved_at_ = frame.time;
      film_->restart();
      picture_.invalidate();
    }
    if (view_ == View::kSteps) {
      picture_.draw(frame, canvas, canvas.image(frame.size), pinhole_of(frame),
                    [&](const Pinhole& view, ImageView<Rgba8> image) {
                      paint_steps(scene_->hierarchy(), frame.kernel, view, kStepsForWhite, image);
                    });
      return;
    }
    expose(frame, shot);
    film_->develop(exposure_, canvas.image(frame.size));
    developed_exposure_ = exposure_;
  }

  [[nodiscard]] const char* gestures() const override { return "Click to focus there. Shift-drag to move the light."; }

  void point(const Frame& frame, const Pointer& pointer, Parameters& parameters) override {
    const Lens lens = shot_of(settings_, frame.camera, frame.seed).lens;
    if (pointer.gesture == Pointer::Gesture::kClick) {
      if (scene_) parameters.set("focus", focus_under(pointer, lens, frame.size, *scene_, kernel_));
    } else if (!is_file()) {
      parameters.set("light", dragged(settings_.lamp.position, pointer, lens, frame.size));
    }
  }

  [[nodiscard]] Work work() const override { return {paths_, "paths"}; }

  Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double rate) override {
    if (!film_ || !scene_) return {};
    const Hierarchy& hierarchy = scene_->hierarchy();
    const std::size_t shapes = hierarchy.shapes.size();
    Readouts readouts{{"samples_per_pixel", "Samples a pixel", static_cast<double>(film_->slices()) / kPhases},
                      {"paths_per_second", "Paths a second", rate},
                      {"primitives", "Primitives", static_cast<double>(shapes)},
                      {"bvh_nodes", "BVH nodes",
                       static_cast<double>(kernel_ == Kernel::kTuned ? hierarchy.wide_node_count
                                                                     : std::max(hierarchy.leaf_count - 1, 0))},
                      {"lights", "Lights", static_cast<double>(scene_->view().lights.count)}};
    if (is_file()) {
      const char* own = model_->has_default_sky ? "default" : "off";
      readouts.push_back({"sky", "Sky", lower_case(settings_.environment) == kOwnSky ? own : "environment"});
      readouts.push_back(
          {"degenerate_triangles", "Degenerate, skipped", static_cast<std::int64_t>(model_->degenerate_triangles)});
    }
    if (view_ == View::kSteps) readouts.push_back({"", "Steps for white", kStepsForWhite});
    return readouts;
  }

  Data results(const Canvas& canvas, std::string_view extension) override {
    const Size size = film_->size();
    if (extension == ".png") return Picture{size, canvas.read<Rgba8>(LayerKind::kImage)};
    if (view_ == View::kSteps) throw InputError("--view=steps has no radiance; write .png");
    Array array{.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), 3}};
    array.values.reserve(3 * size.area());
    for (const Vec4f& pixel : film_->download()) array.values.insert(array.values.end(), {pixel.x, pixel.y, pixel.z});
    return array;
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    if (!film_ || !scene_) return;
    if (view_ == View::kSteps) {
      check_painted(canvas, checks);
    } else {
      check_picture(*film_, developed_exposure_, canvas.read<Rgba8>(LayerKind::kImage), checks);
    }
    const std::vector<Shape> waved = flag_ ? flag_->download_shapes() : std::vector<Shape>();
    const std::vector<Shape>& shapes = flag_ ? waved : built_->scene.shapes;
    check_hierarchy(scene_->hierarchy(), shapes, checks);
    check_camera_hits(scene_->hierarchy(), kernel_, shapes,
                      shot_of(filmed_.settings, filmed_.camera, filmed_.seed).lens, film_->size(), checks);
  }

  void autotest(Trials& trials) override {
    check_known_scenes(trials.frame().device, trials.frame().kernel, trials.checks());
    for (const auto check : {check_random_hits, check_crowds, check_watertight, check_samplings})
      check(trials.frame().device, trials.frame().kernel, trials.checks());
    trials.run("heat map", {{"view", "steps"}}, 1, {33, 19});
    trials.run("knot", {{"samples", "2"}}, 2);
    trials.run("cornell", {{"scene", "cornell"}, {"samples", "3"}, {"exposure", "1.5"}}, 1, {31, 67});
    trials.run("marbles", {{"scene", "marbles"}, {"samples", "1"}}, 3, {65, 9});
    trials.run("flag", {{"scene", "flag"}, {"cloth", "21"}, {"samples", "1"}}, 2, {23, 13});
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
    if (settings_.scene == Source::kFlag) return nullptr;  // whole steps are timed, with their builds
    return make_workload(frame.device, build(frame.device), settings_.environment,
                         shot_of(settings_, frame.camera, frame.seed), frame.size, samples_);
  }

  std::vector<Case> cases(const Frame& frame) override { return standard_cases(frame, model_); }

 private:
  /// Describes what the samples accumulated on the film were rendered from.
  struct Subject {
    Settings settings;
    Camera camera;
    std::uint64_t seed = 0;

    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] bool is_file() const { return settings_.scene == Source::kFile; }
  [[nodiscard]] SceneName built_in() const {
    return is_file() ? SceneName::kKnot : static_cast<SceneName>(settings_.scene);
  }
  [[nodiscard]] Staging staging() const { return is_file() && model_ ? model_->staging : staging_of(built_in()); }

  [[nodiscard]] std::shared_ptr<const BuiltScene> build(Device device) const {
    if (!is_file()) return std::make_shared<BuiltScene>(device, build_scene(built_in(), settings_.lamp));
    if (!model_) throw InputError("--scene=file needs a --file");
    return {model_, &model_->built};
  }

  void expose(const Frame& frame, const Shot& shot) {
    // While paused, the first sample of every pixel is still completed. Otherwise a change made during the pause would
    // leave a blocky picture.
    const std::int64_t done = film_->slices();
    std::int64_t left = frame.paused && done > 0 ? kPhases - done : std::int64_t{samples_} * kPhases;
    if (left <= 0) return;
    paths_ = frame.run_in_pieces([&](double paths) {
      const double asked = std::round(paths * kPhases / static_cast<double>(frame.size.area()));
      const auto slices = static_cast<std::int64_t>(std::clamp(asked, 1.0, static_cast<double>(left)));
      // A piece that holds a whole sample of every pixel ends the step, on a sample boundary. That saves two small
      // kernel launches for partial samples.
      const std::int64_t partial = slices < kPhases ? 0 : (film_->slices() + slices) % kPhases;
      left = partial > 0 ? 0 : left - slices;
      return WorkPiece{film_->expose(frame.kernel, *scene_, shot, slices - partial), left == 0};
    });
  }

  Settings settings_;
  int samples_ = kDefaultSamples;
  float exposure_ = 0;
  View view_ = View::kPicture;
  std::shared_ptr<const Model> model_;

  std::shared_ptr<const BuiltScene> built_;
  Environment environment_;
  Kernel kernel_ = Kernel::kTuned;
  ProgressiveImage picture_;
  std::unique_ptr<DeviceScene> scene_;
  std::optional<Flag> flag_;
  std::optional<double> waved_at_;
  std::unique_ptr<Film> film_;
  Subject filmed_;
  float developed_exposure_ = 0;
  double paths_ = 0;
};

}  // namespace
}  // namespace raytracer

DemoInfo raytracer_demo() {
  return {
      .name = "raytracer",
      .summary = "A path tracer for your own models",
      .about =
          "Each pixel follows paths of light backwards, and aims a shadow ray at a light at every bounce. The tuned "
          "kernel walks a compressed BVH of eight children a node, gives each lane two paths, and lets a warp vote on "
          "what to do next. Warps that diverge bound it. The flag's BVH is built again for every frame.",
      .opens = "a model: OBJ, glTF, GLB, PLY or STL",
      .formats = {".npy", ".hdr", ".png"},
      .best_frames = raytracer::kBestFrames,
      .best_frames_on_cpu = raytracer::kBestFramesOnCpu,
      .make = make_demo<raytracer::RayTracer>,
      .preload = [](const std::filesystem::path& file) -> std::shared_ptr<const void> {
        return raytracer::load_model(file, raytracer::Reuse::kNever);
      },
      .extensions = {kSceneExtensions.begin(), kSceneExtensions.end()}};
}

}  // namespace kernelscope
