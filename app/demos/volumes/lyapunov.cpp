#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/core/console.h"
#include "app/core/progressive_image.h"
#include "app/demos/volumes/lyapunov_checks.h"
#include "app/demos/volumes/lyapunov_workload.h"
#include "app/demos/volumes/volumes.h"
#include "kernels/lyapunov/pictures.h"

namespace kernelscope {
namespace lyapunov {
namespace {

constexpr double kStepsInHeadlessFrame = 4e9;
constexpr Range kRateRange{0, kMaxRate};
constexpr Camera kHome{.eye = {2.3F, 2.35F, -3.45F}, .target = {0, -0.27F, 0}, .fov = 38};
constexpr Size kSliceSubject{1, 1};

enum class View : std::uint8_t { kVolume, kSlice };

/// The settings that the exponents depend on. A change to any of them starts the computation again.
struct Settings {
  std::string sequence = "BCABA";
  int resolution = 512;
  int settle = 18;
  int iterations = 1008;
  double d = 2.1;
  Range range = kRateRange;

  [[nodiscard]] Orbit orbit() const { return {parse_sequence(sequence), settle, iterations, d}; }
  [[nodiscard]] RateGrid grid() const {
    return {all_axes(resolution), all_axes(range.min), all_axes((range.max - range.min) / resolution)};
  }
  [[nodiscard]] Strictness strictness() const {
    // The check lets half a per cent of the voxels be wrong. In a smaller cube than this, a single voxel can use that
    // up.
    constexpr int kMinStrictResolution = 16;
    const bool is_standard = resolution >= kMinStrictResolution && *this == Settings{.resolution = resolution};
    return is_standard ? Strictness::kEveryVoxel : Strictness::kSkipIllConditioned;
  }
  bool operator==(const Settings&) const = default;
};

/// Treats the flat slice as a square from -0.5 to 0.5 that is one unit in front of a camera, so that the code that
/// refines a 3D view step by step can draw it too.
Pinhole slice_view(const Frame& frame) {
  const Placement place = frame.framing.place(kSliceSubject, frame.size);
  const float to_middle = (place.scale - 1) / 2;
  return {frame.size, place.scale, place.scale, place.left + to_middle, place.top + to_middle, {}};
}

class Lyapunov final : public Demo, public PointerHandler {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("view", view_, {"volume", "slice"}, "The cube, or the plane of the cut, worked out anew at any zoom")
        .can_remove_camera = true;
    parameters.add("cut", cut_, {0, 1}, "The height of the cutting plane, as a fraction of the range of C");
    parameters.add("surface", surface_, {-2, 0}, "The volume is drawn solid below this exponent");
    parameters.add_text(
        "sequence", settings_.sequence, "letters A to D; a digit adds that many more of the one before",
        [](std::string_view text) { parse_sequence(text); }, "Which rate each step takes");
    parameters.add("range", settings_.range, kRateRange, "The range of the rates A, B and C along the cube's edges");
    parameters.add("d", settings_.d, kRateRange, "The rate D");
    parameters.add("resolution", settings_.resolution, {1, 1024}, "Voxels along each edge").logarithmic().on_cpu(160);
    parameters.add("settle", settings_.settle, {0, 100'000}, "Steps before those that count").logarithmic();
    parameters.add("iterations", settings_.iterations, {1, 100'000}, "Steps that count").logarithmic();
    parameters.hide_while([this] { return view_ == View::kSlice; }, {"surface"});
    parameters.hide_while([this] { return settings_.sequence.find_first_of("Dd") == std::string::npos; }, {"d"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    return view_ == View::kVolume ? std::optional(kHome) : std::nullopt;
  }
  [[nodiscard]] std::optional<int> length() const override { return frames_needed(); }

  void restart() override { started_.reset(); }

  void prepare(const Frame& frame) override {
    if (started_ == settings_) return;
    started_.reset();
    const std::size_t voxels = count_of(settings_.grid().extent);
    if (exponents_.size() != voxels) {
      // The old buffer is freed first, so that the old and the new one need not fit in memory together.
      exponents_ = {};
      exponents_ = Buffer<float>(frame.device, voxels);
    }
    // Every voxel starts as NaN, so that a run that is cut short cannot leave values that look like results.
    exponents_.fill_with_byte(kFloatPoison);
    started_ = settings_;
    orbit_ = settings_.orbit();
    grid_ = settings_.grid();
    rows_done_ = 0;
    picture_.invalidate();
  }

  void step(const Frame& frame, Canvas& canvas) override {
    // A window shows the volume growing as fast as the device allows, and a video by equal steps.
    const int end =
        std::min(frame.is_interactive() ? grid_.rows() : rows_done_ + rows_within(kStepsInHeadlessFrame), grid_.rows());
    const std::size_t width = grid_.extent.x;
    const auto compute = [&](double steps) {
      const int rows = std::min(rows_within(steps), end - rows_done_);
      compute_rows(frame.device, frame.kernel, orbit_, grid_, rows_done_,
                   exponents_.span().subspan(rows_done_ * width, rows * width), sizer_);
      rows_done_ += rows;
      return WorkPiece{static_cast<double>(rows * width) * orbit_.steps(), rows_done_ == end};
    };
    voxels_in_step_ = frame.paused || rows_done_ == end ? 0 : frame.run_in_pieces(compute) / orbit_.steps();
    if (frame.is_seen) draw(frame, canvas);
  }

  [[nodiscard]] const char* gestures() const override { return "Shift-drag to move the cutting plane."; }

  void point(const Frame& /*frame*/, const Pointer& pointer, Parameters& parameters) override {
    if (pointer.gesture == Pointer::Gesture::kShiftDrag)
      parameters.set("cut", std::clamp(cut_ - (2.0 * pointer.moved_y), 0.0, 1.0));
  }

  [[nodiscard]] Work work() const override {
    return {.amount = voxels_in_step_, .unit = "voxels", .is_partial = rows_done_ < grid_.rows()};
  }

  Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double rate) override {
    return {{"voxels", "Voxels", static_cast<double>(exponents_.size())},
            {"percent_done", "Done", 100.0 * rows_done_ / std::max(grid_.rows(), 1), "%"},
            {"steps_per_second", "Steps a second", rate * orbit_.steps()},
            {"cut_rate", "C at the cut", rate_at_cut()}};
  }

  Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) override {
    if (rows_done_ < grid_.rows()) say("the rest of the volume is NaN");
    const std::size_t side = grid_.extent.x;
    return Array{{side, side, side}, exponents_.download()};
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    if (rows_done_ == 0) return;
    check_exponents(orbit_, grid_, started_.value_or(settings_).strictness(), exponents_, rows_done_, checks);
    check_painted(canvas, checks);
    if (!canvas.is_framed() || picture_.sharp_rows() == 0) return;
    const Pinhole view = picture_.view().rows(0, picture_.sharp_rows());
    check_slice(orbit_, slice_grid(view), view,
                std::span<const Rgba8>(canvas.read<Rgba8>(LayerKind::kImage)).first(view.size.area()), checks);
  }

  void autotest(Trials& trials) override {
    for (const int side : {1, 2, 17})
      trials.run(fmt::format("{}³", side), {{"resolution", std::to_string(side)}}, 1, {37, 23});
    trials.run("wide rows", {{"resolution", "35"}, {"iterations", "61"}, {"settle", "7"}, {"range", "0.5,3.4"}}, 1,
               {9, 31});
    trials.run(
        "every letter",
        {{"resolution", "13"}, {"sequence", "d2aBc3"}, {"d", "3.3"}, {"range", "1.1,3.9"}, {"iterations", "503"}}, 1,
        {1, 1});
    trials.run("one step", {{"resolution", "9"}, {"sequence", "AB"}, {"settle", "0"}, {"iterations", "1"}}, 1,
               {16, 16});
    trials.run("slice",
               {{"resolution", "3"}, {"view", "slice"}, {"zoom", "3"}, {"center-x", "0.7"}, {"center-y", "0.3"}}, 1,
               {67, 41});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, settings_.orbit(), settings_.grid(), settings_.strictness());
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    return {sizeof(float) * std::pow(settings_.resolution, 3)};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const Settings settings{.resolution = frame.device.is_gpu() ? 512 : 64};
    return {{fmt::format("lyapunov/{}", settings.resolution),
             [=] { return make_workload(frame.device, settings.orbit(), settings.grid(), settings.strictness()); }}};
  }

 private:
  /// Everything besides the exponents that decides what is drawn.
  struct Shown {
    View view;
    double cut;
    float surface;
    int layers;

    bool operator==(const Shown&) const = default;
  };

  [[nodiscard]] int rows_within(double steps) const {
    const double row_steps = static_cast<double>(settings_.settle + settings_.iterations) * settings_.resolution;
    return static_cast<int>(std::clamp<double>(steps / row_steps, 1, settings_.grid().rows()));
  }

  [[nodiscard]] int frames_needed() const {
    return divide_up(settings_.grid().rows(), rows_within(kStepsInHeadlessFrame));
  }

  [[nodiscard]] double rate_at_cut() const { return std::lerp(settings_.range.min, settings_.range.max, cut_); }

  /// Returns one pair of rates for each pixel of the slice. Rate A increases to the right, and rate B upwards.
  [[nodiscard]] RateGrid slice_grid(const Pinhole& view) const {
    const double middle = std::midpoint(settings_.range.min, settings_.range.max);
    const double span = settings_.range.max - settings_.range.min;
    const Vec3d step{span / view.fx, -span / view.fy, 0};
    return {{view.size.width, view.size.height, 1},
            {middle - (step.x * view.cx), middle - (step.y * view.cy), rate_at_cut()},
            step};
  }

  void draw(const Frame& frame, Canvas& canvas) {
    const int side = grid_.extent.x;
    const int layers = view_ == View::kSlice ? 0 : std::min(rows_done_ / side, static_cast<int>(cut_ * side) + 1);
    if (const Shown shown{view_, cut_, surface_, layers}; std::exchange(shown_, shown) != shown) picture_.invalidate();
    if (view_ == View::kVolume) {
      picture_.draw(frame, canvas, canvas.image(frame.size), pinhole_of(frame),
                    [&](const Pinhole& view, ImageView<Rgba8> image) {
                      paint_volume(frame.device, {exponents_.data(), {side, side, layers}}, surface_, view, image);
                    });
      return;
    }
    picture_.draw(frame, canvas, canvas.framed_image(frame.size, kSliceSubject), slice_view(frame),
                  [&](const Pinhole& view, ImageView<Rgba8> image) {
                    slice_.grow_to(frame.device, view.size.area());
                    compute_rows(frame.device, frame.kernel, orbit_, slice_grid(view), 0,
                                 slice_.span().first(view.size.area()), sizer_);
                    paint_slice(frame.device, slice_.data(), view, image);
                  });
  }

  Settings settings_;
  View view_ = View::kVolume;
  double cut_ = 0.9;
  float surface_ = -0.35F;

  std::optional<Settings> started_;
  Orbit orbit_;
  RateGrid grid_;
  Buffer<float> exponents_;
  int rows_done_ = 0;
  double voxels_in_step_ = 0;
  Buffer<float> slice_;
  LaunchSizer sizer_;
  ProgressiveImage picture_;
  Shown shown_{};
};

}  // namespace
}  // namespace lyapunov

DemoInfo lyapunov_demo() {
  return {.name = "lyapunov",
          .summary = "Order and chaos of the logistic map, in a cube",
          .about =
              "Each voxel runs the map a thousand times with its own three rates, and finds whether nearby orbits "
              "close in (gold) or part (blue). The tuned kernel takes one logarithm for a product of ten steps, which "
              "leaves three instructions a step. Arithmetic bounds it.",
          .formats = {".raw", ".npy"},
          .make = make_demo<lyapunov::Lyapunov>};
}

}  // namespace kernelscope
