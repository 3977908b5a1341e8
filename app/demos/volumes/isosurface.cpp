#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/core/console.h"
#include "app/demos/volumes/flight.h"
#include "app/demos/volumes/surface_checks.h"
#include "app/demos/volumes/surface_workload.h"
#include "app/demos/volumes/volumes.h"
#include "app/io/volume_file.h"
#include "app/os/file.h"
#include "kernels/volume/ray_steps.h"

namespace kernelscope {
namespace isosurface {
namespace {

constexpr Camera kOverTerrain{.eye = {0, 0, 0.05F}, .target = {0, -0.03F, -0.05F}, .fov = 50};
constexpr Camera kInCaves{.eye = {0, 0, 0.02F}, .target = {0, -0.002F, -0.02F}, .fov = 62};
constexpr Camera kAroundModel{.eye = {1.9F, 1.25F, 2.7F}, .target = {}, .fov = 36};
constexpr Range kIsoRange{-1e38, 1e38};

/// The first three values must match those of Shape.
enum class Source : std::uint8_t { kTerrain, kCaves, kSphere, kFile };
enum class Up : std::uint8_t { kY, kZ };
/// 0 means that the type is taken from the file's name. Any other value n means entry n - 1 of raw_types().
enum class RawType : std::uint8_t { kFromName };

/// Finds a threshold that separates a scan's subject from its surroundings. The threshold is repeatedly moved to midway
/// between the mean of the values below it and the mean of those above it.
float parting_value(const Volume& volume) {
  constexpr int kRounds = 12;
  constexpr std::size_t kMaxLookedAt = 1'000'003;
  const std::size_t hop = (volume.values.size() / kMaxLookedAt) | 1U;
  double parting = std::midpoint<double>(volume.lowest, volume.highest);
  for (int round = 0; round < kRounds; ++round) {
    std::array<double, 2> sums{volume.lowest, volume.highest};
    std::array<double, 2> counts{1, 1};
    for (std::size_t index = 0; index < volume.values.size(); index += hop) {
      const bool is_above = volume.values[index] > parting;
      sums.at(is_above) += volume.values[index];
      ++counts.at(is_above);
    }
    parting = std::midpoint(sums[0] / counts[0], sums[1] / counts[1]);
  }
  return static_cast<float>(std::clamp(parting, kIsoRange.min, kIsoRange.max));
}

class Isosurface final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("field", source_, {"terrain", "caves", "sphere", "file"}, "What to mesh")
        .reset_by_file()
        .default_from([this] { return volume_.values.empty() ? "terrain" : "file"; });
    parameters.add("iso", iso_, kIsoRange, "The surface's value; higher values are inside")
        .default_from([this] { return source_ == Source::kFile ? widen(parting_value_) : 0.0; })
        .slider_from([this] {
          return source_ == Source::kFile ? Range{volume_.lowest, volume_.highest} : Range{-kIsoReach, kIsoReach};
        });
    parameters.add("resolution", resolution_, {2, 1024}, "Samples along the side of a built-in field")
        .logarithmic()
        .on_cpu(56);
    parameters.add("octaves", octaves_, {1, 9}, "Layers of noise in the terrain and the caves").on_cpu(4);
    parameters.add("speed", speed_, {0, 2}, "The flight's speed; at 1 it covers --resolution voxels a second");
    parameters.add_text(
        "dims", dims_, "XxYxZ",
        [](std::string_view text) {
          if (!text.empty()) parse_dims(text);
        },
        "A raw file's size, read when it is opened; by default from its name");
    std::vector<std::string> types = raw_types();
    types.insert(types.begin(), "auto");
    parameters.add("type", type_, types,
                   "The type of a raw file's samples, read when it is opened; auto goes by its name, else uint8");
    parameters.add("spacing", spacing_, {1e-6, 1e6},
                   "The size of a voxel of a file or the sphere, and of any saved mesh");
    parameters.add("up", up_, {"y", "z"}, "Which of a file's axes is drawn upright").view();
    parameters.hide_while([this] { return source_ == Source::kFile; }, {"resolution"});
    parameters.hide_while([this] { return !is_land(); }, {"octaves", "speed"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    if (!is_land()) return kAroundModel;
    return source_ == Source::kCaves ? kInCaves : kOverTerrain;
  }

  void load(const std::filesystem::path& file) override {
    const auto type = static_cast<std::size_t>(type_);
    volume_ = read_volume(file, {dims_, type == 0 ? "" : raw_types().at(type - 1)});
    if (volume_.repaired > 0) {
      say(about_file(file,
                     fmt::format("{} values are not finite, and count as the lowest or highest", volume_.repaired)));
    }
    parting_value_ = parting_value(volume_);
    model_.reset();
  }

  void restart() override {
    flight_.reset();
    model_.reset();
    flown_ = time_ = 0;
  }

  void prepare(const Frame& frame) override {
    latest_ = frame;
    if (is_land()) {
      model_.reset();
      if (flight_ && flight_->is_over(land(frame), iso_)) return;
      flight_ = std::make_unique<Flight>(frame.device, land(frame), iso_);
      return;
    }
    flight_.reset();
    if (model_ && model_->source == source_ && model_->extent == extent()) return;
    // The old model is freed first, so that the old and the new one need not fit in memory together.
    model_.reset();
    model_ = std::make_unique<Model>(source_, extent(), cube(frame), Marcher(frame.device));
  }

  void step(const Frame& frame, Canvas& canvas) override {
    flown_ += speed_ * (frame.time - std::exchange(time_, frame.time));
    voxels_in_step_ = 0;
    if (!frame.is_seen) return;
    voxels_in_step_ = flight_ ? flight_->show(frame, canvas, flown_) : show_model(frame, canvas);
  }

  [[nodiscard]] Work work() const override { return {voxels_in_step_, "voxels"}; }

  Readouts report(const Frame& /*frame*/, const Canvas& canvas, double /*rate*/) override {
    if (!flight_ && !model_) return {};
    const MeshSize size = flight_ ? flight_->held() : model_->size;
    const std::size_t bytes = canvas.layer(LayerKind::kVertices).bytes + canvas.layer(LayerKind::kTriangles).bytes;
    Readouts readouts{{"triangles", "Triangles", static_cast<double>(size.triangles)},
                      {"vertices", "Vertices", static_cast<double>(size.vertices)},
                      {"buffer_mib", "Buffers", static_cast<double>(bytes) / kMebibyte, "MiB"},
                      {"iso", "", widen(iso_)}};
    if (flight_) {
      readouts.push_back({"blocks", "Blocks", static_cast<double>(flight_->blocks())});
    } else {
      readouts.push_back(
          {"dims", "Grid", fmt::format("{}x{}x{}", model_->extent.x, model_->extent.y, model_->extent.z)});
    }
    return readouts;
  }

  /// The land is endless, so its result is the mesh of just the cube at the origin.
  Data results(const Canvas& canvas, std::string_view /*extension*/) override {
    Mesh mesh = model_ ? canvas.read({.size = model_->size})
                       : Marcher(latest_.device).extract(latest_.kernel, {cube(latest_).data(), extent()}, iso_);
    if (spacing_ == all_axes(1.0F)) return mesh;
    for (auto& [position, normal] : mesh.vertices) {
      position = position * spacing_;
      normal = unit_or({normal.x / spacing_.x, normal.y / spacing_.y, normal.z / spacing_.z}, normal);
    }
    return mesh;
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    if (flight_) flight_->verify(frame, canvas, checks);
    if (!model_) return;
    SurfaceErrors errors;
    errors.add({model_->values.download().data(), model_->extent}, iso_, canvas.read({.size = model_->size}));
    errors.report(checks);
  }

  void autotest(Trials& trials) override {
    check_known_fields(trials);
    for (const int side : {2, 3, 33, 65})
      trials.run(fmt::format("sphere {}³", side), {{"field", "sphere"}, {"resolution", std::to_string(side)}});
    trials.run("no surface", {{"field", "sphere"}, {"resolution", "9"}, {"iso", "1"}});
    trials.run("terrain", {{"resolution", "22"}, {"octaves", "3"}, {"speed", "2"}}, 12);
    trials.run("caves", {{"field", "caves"}, {"resolution", "19"}, {"octaves", "9"}, {"iso", "-0.01"}, {"fov", "150"}},
               2);
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override { return make_workload(cube(frame), extent(), iso_); }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    constexpr double kModelBytes = 8;  // for each sample
    // The land's memory is mostly its mesh, which is a surface and so grows with the square of the resolution.
    constexpr double kLandBytes = 1400;
    return {is_land() ? kLandBytes * resolution_ * resolution_ : kModelBytes * static_cast<double>(count_of(extent()))};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const Land land{.resolution = frame.device.is_gpu() ? 512 : 128};
    return {{fmt::format("isosurface/{}", land.resolution),
             [=] { return make_workload(cube_of(frame.device, land), all_axes(land.resolution), 0); }}};
  }

 private:
  /// A field that is turned into one mesh. The mesh is kept, and is rebuilt only when something changes.
  struct Model {
    Model(Source from, Vec3i samples, Buffer<float> field, Marcher own)
        : source(from), extent(samples), values(std::move(field)), marcher(std::move(own)) {}

    Source source;
    Vec3i extent;
    Buffer<float> values;
    Marcher marcher;
    std::optional<std::pair<float, Kernel>> meshed_with;
    MeshSize size;
    MeshSize capacity;
  };

  [[nodiscard]] bool is_land() const { return source_ == Source::kTerrain || source_ == Source::kCaves; }
  [[nodiscard]] Vec3i extent() const { return source_ == Source::kFile ? volume_.extent : all_axes(resolution_); }
  [[nodiscard]] Land land(const Frame& frame) const {
    return {static_cast<Shape>(source_), resolution_, octaves_,
            static_cast<std::uint32_t>(frame.seed ^ (frame.seed >> 32U))};
  }

  static Buffer<float> cube_of(Device device, const Land& land) {
    Buffer<float> values(device, count_of(all_axes(land.resolution)));
    fill_field(device, Kernel::kTuned, land, {}, all_axes(land.resolution), values.span());
    return values;
  }

  [[nodiscard]] Buffer<float> cube(const Frame& frame) const {
    if (source_ != Source::kFile) return cube_of(frame.device, land(frame));
    if (volume_.values.empty()) throw InputError("--field=file needs a file: open a .npy or .raw volume");
    return {frame.device, volume_.values};
  }

  double show_model(const Frame& frame, Canvas& canvas) {
    Model& model = *model_;
    const bool is_stale = model.meshed_with != std::pair(iso_, frame.kernel) || !canvas.had(LayerKind::kVertices);
    if (is_stale) {
      model.meshed_with.reset();
      model.size = model.marcher.count(frame.kernel, {model.values.data(), model.extent}, iso_);
      // The mesh gets spare capacity, because every change of size means registering its OpenGL buffers with CUDA
      // again.
      const auto fitted = [](std::size_t capacity, std::size_t need) {
        return need > capacity || need < capacity / 8 ? need + (need / 2) : capacity;
      };
      model.capacity = {fitted(model.capacity.vertices, model.size.vertices),
                        fitted(model.capacity.triangles, model.size.triangles)};
      model.marcher.emit(canvas.mesh(model.capacity));
      model.meshed_with = {iso_, frame.kernel};
    }
    const Vec3f span = (model.extent - all_axes(1)).as<float>() * spacing_;
    const float fit = 2 / std::max({span.x, span.y, span.z});
    canvas.show({.scale = spacing_ * fit,
                 .shift = span * (-fit / 2),
                 .is_z_up = up_ == Up::kZ,
                 .parts = {{.size = model.size}}});
    return is_stale ? static_cast<double>(model.values.size()) : 0;
  }

  Source source_ = Source::kTerrain;
  float iso_ = 0;
  int resolution_ = 384;
  int octaves_ = Land().octaves;
  double speed_ = 0.12;
  std::string dims_;
  RawType type_ = RawType::kFromName;
  Vec3f spacing_{1, 1, 1};
  Up up_ = Up::kZ;

  Volume volume_;
  float parting_value_ = 0;
  std::unique_ptr<Flight> flight_;
  std::unique_ptr<Model> model_;
  Frame latest_;
  double flown_ = 0;
  double time_ = 0;
  double voxels_in_step_ = 0;
};

}  // namespace
}  // namespace isosurface

DemoInfo isosurface_demo() {
  return {.name = "isosurface",
          .summary = "Marching cubes: endless terrain, caves, or your own scan",
          .about =
              "Four passes turn samples into an indexed mesh in OpenGL's own buffers: classify, scan, compact and "
              "emit. The tuned kernel reads the field once and keeps a bit for each sample, so that one exclusive or "
              "tests 32 edges. That one read bounds it.",
          .opens = "a .npy or .raw volume",
          .formats = {".ply", ".obj"},
          .make = make_demo<isosurface::Isosurface>,
          .extensions = {".npy", ".raw"}};
}

}  // namespace kernelscope
