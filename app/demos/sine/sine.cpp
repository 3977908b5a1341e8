#include "app/demos/sine/sine.h"

#include <fmt/core.h>

#include "app/core/rotation.h"
#include "kernels/sine/sine.h"

namespace kernelscope {
namespace {

constexpr double kTolerance = 1e-5;  // fp32 holds an angle of up to 38 to about 4e-6
constexpr std::size_t kMaxCheckedVertices = 200'000;

void compare(const Wave& wave, double time, const std::vector<Vec4f>& vertices, Checks& checks) {
  const auto side = static_cast<std::size_t>(wave.grid);
  Comparison comparison{.shape = {side, side, 4}};
  for (const std::size_t i : checks.pick(side * side, kMaxCheckedVertices)) {
    const Vec4f vertex = vertices.at(i);
    const Vec3d expected = reference_vertex(wave, time, static_cast<int>(i % side), static_cast<int>(i / side));
    comparison.add(vertex.x, expected.x);
    comparison.add(vertex.y, expected.y);
    comparison.add(vertex.z, expected.z);
    comparison.add(vertex.w, 1);
  }
  checks.compare("vertices", std::move(comparison), kTolerance);
}

Work work_of(const Wave& wave) { return {static_cast<double>(wave.grid) * wave.grid, "vertices"}; }

class SineWorkload final : public Workload {
 public:
  SineWorkload(const Frame& frame, Wave wave)
      : frame_(frame), wave_(wave), count_(Size{wave.grid, wave.grid}.area()), meshes_(frame.device, count_) {}

  void run(Kernel kernel) override { sine_wave(frame_.device, kernel, wave_, frame_.time, {meshes_.next(), count_}); }

  void verify(Kernel kernel, Checks& checks) override {
    Buffer<Vec4f> vertices(frame_.device, count_);
    vertices.fill_with_byte(kFloatPoison);
    sine_wave(frame_.device, kernel, wave_, frame_.time, vertices.span());
    compare(wave_, frame_.time, vertices.download(), checks);
  }

  [[nodiscard]] Work work() const override { return work_of(wave_); }
  [[nodiscard]] Demand demand() const override { return {.bytes = work().amount * sizeof(Vec4f)}; }

 private:
  Frame frame_;
  Wave wave_;
  std::size_t count_;
  Rotation<Vec4f> meshes_;
};

class Sine final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("grid", wave_.grid, {2, 4096}, "Vertices along each side").logarithmic().on_cpu(96);
    parameters.add("frequency", wave_.frequency, {0, 32}, "Radians from the center to the edge");
    parameters.add("style", style_, {"points", "wires", "surface"}, "How the mesh is drawn");
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override { return kUnitCubeCamera; }

  void step(const Frame& frame, Canvas& canvas) override {
    sine_wave(frame.device, frame.kernel, wave_, frame.time, canvas.grid_mesh({wave_.grid, wave_.grid}, style_));
  }

  [[nodiscard]] Work work() const override { return work_of(wave_); }

  Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) override {
    return {{"vertices", "Vertices", work().amount}};
  }

  Data results(const Canvas& canvas, std::string_view /*extension*/) override {
    const auto side = static_cast<std::size_t>(wave_.grid);
    Array array{.shape = {side, side, 4}};
    array.values.reserve(side * side * 4);
    for (const Vec4f& vertex : canvas.read<Vec4f>(LayerKind::kGridMesh)) {
      array.values.insert(array.values.end(), {vertex.x, vertex.y, vertex.z, vertex.w});
    }
    return array;
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    compare(wave_, frame.time, canvas.read<Vec4f>(LayerKind::kGridMesh), checks);
  }

  void autotest(Trials& trials) override {
    for (const int grid : {2, 3, 31, 129, 257})
      trials.run(fmt::format("grid {}", grid), {{"grid", std::to_string(grid)}}, 2);
    trials.run("frequency 0", {{"grid", "17"}, {"frequency", "0"}});
    trials.run("frequency 32", {{"grid", "101"}, {"frequency", "32"}});
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return std::make_unique<SineWorkload>(frame, wave_);
  }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    constexpr double kDrawingBytes = 40;  // GL's own copy, and its indices
    return {work().amount * (sizeof(Vec4f) + kDrawingBytes)};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const Wave wave{.grid = frame.device.is_gpu() ? 4096 : 1024};
    return {{fmt::format("sine/{}k", wave.grid / 1024),
             [frame, wave] { return std::make_unique<SineWorkload>(frame, wave); }}};
  }

 private:
  Wave wave_;
  MeshStyle style_ = MeshStyle::kSurface;
};

}  // namespace

DemoInfo sine_demo() {
  return {.name = "sine",
          .summary = "A wave, written into a vertex buffer",
          .about =
              "A thread for each vertex works out a height and stores it straight into the buffer that OpenGL draws. "
              "The tuned kernel reuses a column's sine and a row's cosine, so only the 16 bytes that it writes for "
              "each vertex bound it.",
          .formats = {".npy"},
          .best_frames = 70,
          .make = make_demo<Sine>};
}

}  // namespace kernelscope
