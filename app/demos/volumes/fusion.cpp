#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/core/progressive_image.h"
#include "app/demos/volumes/fusion_checks.h"
#include "app/demos/volumes/fusion_workload.h"
#include "app/demos/volumes/volumes.h"
#include "app/os/file.h"
#include "kernels/fusion/map_mesh.h"
#include "kernels/fusion/pictures.h"

namespace kernelscope {
namespace fusion {
namespace {

constexpr float kDefaultVoxel = 0.01F;
// The input pictures take up this fraction of the view's width.
constexpr float kInputWidthFraction = 0.22F;

enum class Viewpoint : std::uint8_t { kFree, kSensor };

class Fusion final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("view", style_.look, {"shaded", "normals", "depth", "intervals"},
                   "What the cast shows; a long interval is bright");
    parameters.add("camera", viewpoint_, {"free", "sensor"}, "Where the rays start");
    parameters.add("normals", style_.normals, {"gradient", "depth"},
                   "From the field's gradient, or from the depth map");
    parameters.add("voxel", style_.voxel_size, {widen(kMinVoxelSize), 0.25}, "A voxel's side, in metres").logarithmic();
    parameters.add("noise", sequence_.sensor.noise, {0, 0.01},
                   "Built-in sensor: metres at 1 m, growing with the depth's square");
    parameters.add("pixels", sequence_.sensor.width, {4, 2048}, "Built-in sensor: its width").logarithmic().on_cpu(256);
    parameters.add("shots", sequence_.sensor.shots, {1, 10'000}, "Built-in sensor: frames to its circle")
        .logarithmic()
        .on_cpu(90);
    parameters.hide_while([this] { return !sequence_.is_built_in(); }, {"noise", "pixels", "shots"});
    parameters.hide_while([this] { return style_.look == Look::kDepth || style_.look == Look::kIntervals; },
                          {"normals"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override { return sequence_.home(); }
  [[nodiscard]] std::optional<int> length() const override { return sequence_.count(); }

  void load(const std::filesystem::path& file) override {
    sequence_.open(file);
    restart();
  }

  void restart() override { map_.reset(); }

  void prepare(const Frame& frame) override {
    sequence_.sensor.seed = frame.seed;
    kernel_ = frame.kernel;
    if (!map_ || map_->view().voxel_size != style_.voxel_size ||
        (sequence_.is_built_in() && sequence_.sensor != started_with_)) {
      map_.reset();
      map_ = std::make_unique<VoxelMap>(frame.device, style_.voxel_size);
      started_with_ = sequence_.sensor;
      taken_ = fused_ = 0;
      picture_.invalidate();
    }
    has_new_frame_ = false;
    if (frame.paused || taken_ == sequence_.count()) return;
    // The count goes up before the picture is read, so that if reading fails, a window moves on to the next picture.
    sequence_.take(frame.device, taken_++, next_);
    has_new_frame_ = true;
  }

  void step(const Frame& frame, Canvas& canvas) override {
    if (has_new_frame_) {
      map_->fuse(frame.kernel, next_.view());
      std::swap(before_, last_);
      std::swap(last_, next_);
      ++fused_;
      picture_.invalidate();
    }
    if (frame.is_seen) draw(frame, canvas);
  }

  [[nodiscard]] Work work() const override { return {has_new_frame_ ? 1.0 : 0.0, "frames"}; }

  Readouts report(const Frame& frame, const Canvas& /*canvas*/, double /*rate*/) override {
    if (!map_) return {};
    Readouts readouts{{"frames_fused", "", static_cast<double>(fused_)},
                      {"", "Frames", fmt::format("{} of {}", fused_, sequence_.count())},
                      {"frames_skipped", sequence_.skipped().empty() ? "" : "Skipped",
                       static_cast<double>(sequence_.skipped().size())},
                      {"blocks", "Blocks", static_cast<double>(map_->blocks())},
                      {"memory_mib", "Memory", static_cast<double>(map_->bytes()) / kMebibyte, "MiB"}};
    if (!sequence_.skipped().empty()) readouts.push_back({"", "", sequence_.skipped().front()});
    // Measuring the error takes an extra ray cast, which is too slow to repeat for every frame that is fused.
    if (fused_ == 0 || (!frame.is_final && taken_ < sequence_.count())) return readouts;
    if (has_new_frame_ || errors_.empty()) {
      const std::vector<Hit> hits = cast_from_sensor();
      errors_ = {{"median_error_m", "From the input", median_error_from(last_, hits), "m"}};
      if (sequence_.is_built_in())
        errors_.push_back({"scene_error_m", "From the scene", distance_to_scene(last_.sensor, hits), "m"});
    }
    readouts.insert(readouts.end(), errors_.begin(), errors_.end());
    return readouts;
  }

  Data results(const Canvas& /*canvas*/, std::string_view extension) override {
    if (extension != ".npy") return mesh_of(map_->download());
    const Size size = last_.sensor.size;
    Array depths{.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)}};
    std::ranges::transform(cast_from_sensor(), std::back_inserter(depths.values), &Hit::depth);
    return depths;
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    if (!map_ || fused_ == 0) return;
    check_map(frame.kernel, *map_, sequence_, fused_ > 1 ? before_ : last_, last_, checks);
    check_painted(canvas, checks);
  }

  void autotest(Trials& trials) override {
    trials.run("one frame", {{"pixels", "67"}, {"voxel", "0.03"}, {"noise", "0"}, {"view", "intervals"}});
    trials.run("a circle",
               {{"pixels", "97"}, {"voxel", "0.02"}, {"shots", "7"}, {"camera", "sensor"}, {"normals", "depth"}}, 7,
               {33, 65});
    trials.run("coarse", {{"pixels", "81"}, {"voxel", "0.05"}, {"view", "normals"}, {"eye", "0.1,0.02,0.1"}}, 3,
               {1, 1});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    sequence_.sensor.seed = frame.seed;
    return make_workload(frame.device, sequence_, style_.voxel_size);
  }

  /// Only the built-in scene has an estimate, because the size of a recording's map is not known in advance.
  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    // The map stores voxels only near surfaces, so its size grows with the inverse square of the voxel size. The figure
    // allows for the copy that is made when the map grows.
    constexpr double kBytesAtOneMetre = 1900;
    return {sequence_.is_built_in() ? kBytesAtOneMetre / (style_.voxel_size * style_.voxel_size) : 0};
  }

  std::vector<Case> cases(const Frame& frame) override {
    DepthSequence sequence = sequence_;
    sequence.sensor = {.width = frame.device.is_gpu() ? 640 : 320};
    const bool is_small = sequence.is_built_in() && !frame.device.is_gpu();
    return {{is_small ? "fusion/qvga" : "fusion/vga",
             [=] { return make_workload(frame.device, sequence, kDefaultVoxel); }}};
  }

 private:
  std::vector<Hit> cast_from_sensor() {
    caster_.cast(kernel_, *map_, last_.sensor);
    return caster_.download();
  }

  /// Returns a camera that is centered in the part of the view that the input pictures do not cover.
  [[nodiscard]] Pinhole view_for(const Frame& frame) const {
    Pinhole view = pinhole_of(frame);
    const auto width = static_cast<float>(frame.size.width);
    view.cx += width * kInputWidthFraction / 2;
    const Pose& upright = sequence_.upright();
    view.pose = {upright.turn(view.pose.right), upright.turn(view.pose.down), upright.turn(view.pose.forward),
                 upright.turn(view.pose.position)};
    if (viewpoint_ == Viewpoint::kFree || fused_ == 0) return view;
    const Pinhole& sensor = last_.sensor;
    const float scale = std::min(width * (1 - kInputWidthFraction) / static_cast<float>(sensor.size.width),
                                 static_cast<float>(frame.size.height) / static_cast<float>(sensor.size.height));
    return {view.size, sensor.fx * scale, sensor.fy * scale, view.cx, view.cy, sensor.pose};
  }

  void draw(const Frame& frame, Canvas& canvas) {
    style_.typical_depth = sequence_.typical_depth();
    if (std::exchange(drawn_style_, style_) != style_) picture_.invalidate();
    const ImageView<Rgba8> whole = canvas.image(frame.size);
    picture_.draw(frame, canvas, whole, view_for(frame), [&](const Pinhole& view, ImageView<Rgba8> image) {
      paint_cast(frame.device, caster_.cast(frame.kernel, *map_, view), style_, image);
    });
    if (fused_ > 0) draw_input(frame, whole);
  }

  void draw_input(const Frame& frame, ImageView<Rgba8> image) const {
    const int margin = image.width / 80;
    const int pictures = last_.colors.size() > 0 ? 2 : 1;
    const Size shot = last_.sensor.size;
    const double scale = std::min(((double{kInputWidthFraction} * image.width) - margin) / shot.width,
                                  (static_cast<double>(image.height) / pictures - (2 * margin)) / shot.height);
    const Size size{static_cast<int>(scale * shot.width), static_cast<int>(scale * shot.height)};
    if (size.width <= 0 || size.height <= 0) return;
    for (int picture = 0; picture < pictures; ++picture) {
      paint_input(frame.device, last_.view(), picture == 1, style_.typical_depth,
                  {margin, margin + (picture * (size.height + margin))}, size, image);
    }
  }

  DepthSequence sequence_;
  Style style_{.voxel_size = kDefaultVoxel};
  Viewpoint viewpoint_ = Viewpoint::kFree;

  std::unique_ptr<VoxelMap> map_;
  Sensor started_with_;
  Kernel kernel_ = Kernel::kTuned;
  DepthFrame before_, last_, next_;
  int taken_ = 0;
  int fused_ = 0;
  bool has_new_frame_ = false;
  Caster caster_;
  ProgressiveImage picture_;
  Style drawn_style_;
  Readouts errors_;
};

}  // namespace
}  // namespace fusion

DemoInfo fusion_demo() {
  return {.name = "fusion",
          .summary = "Noisy depth pictures, fused into one clean model",
          .about =
              "Each frame makes hashed blocks of voxels around what it measured, blends its distances into them, and "
              "splats the blocks to bound the rays that show the model. The tuned kernels skip blocks out of sight, "
              "and a ray remembers its block. The latency of its loads bounds it.",
          .opens = "a folder of depth frames",
          .formats = {".ply", ".obj", ".npy"},
          .make = make_demo<fusion::Fusion>,
          .extensions = {"/", ".png", ".jpg", ".txt"}};
}

}  // namespace kernelscope
