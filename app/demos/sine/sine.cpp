// The demo to read first. Only declare() and step() are needed to see it; checks.cpp holds its checks and timing.
#include "app/demos/sine/sine.h"

#include "app/demos/sine/checks.h"

namespace kernelscope {
namespace sine {
namespace {

class Sine final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("grid", wave_.grid, {2, 4096}, "Vertices along each side").logarithmic().on_cpu(96);
    parameters.add("frequency", wave_.frequency, {0, 32}, "Radians from the center to the edge");
    parameters.add("style", style_, {"points", "wires", "surface"}, "How the mesh is drawn");
  }

  void step(const Frame& frame, Canvas& canvas) override {
    sine_wave(frame.device, frame.kernel, wave_, frame.time, canvas.grid_mesh({wave_.grid, wave_.grid}, style_));
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override { return kUnitCubeCamera; }
  [[nodiscard]] Work work() const override { return work_of(wave_); }
  /// A vertex also takes 40 bytes in GL, for its own copy and the indices.
  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    return {work().amount * (sizeof(Vec4f) + 40)};
  }
  Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) override {
    return {{"vertices", "Vertices", work().amount}};
  }
  Data results(const Canvas& canvas, std::string_view /*extension*/) override {
    return array_of(wave_, canvas.read<Vec4f>(LayerKind::kGridMesh));
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    check_vertices(wave_, frame.time, canvas.read<Vec4f>(LayerKind::kGridMesh), checks);
  }
  void autotest(Trials& trials) override { run_trials(trials); }
  std::unique_ptr<Workload> workload(const Frame& frame) override { return make_workload(frame, wave_); }
  std::vector<Case> cases(const Frame& frame) override { return standard_cases(frame); }

 private:
  Wave wave_;
  MeshStyle style_ = MeshStyle::kSurface;
};

}  // namespace
}  // namespace sine

DemoInfo sine_demo() {
  return {.name = "sine",
          .summary = "A wave, written into a vertex buffer",
          .about =
              "A thread for each vertex works out a height and stores it straight into the buffer that OpenGL draws. "
              "The tuned kernel reuses a column's sine and a row's cosine, so only the 16 bytes that it writes for "
              "each vertex bound it.",
          .formats = {".npy"},
          .best_frames = 70,
          .make = make_demo<sine::Sine>};
}

}  // namespace kernelscope
