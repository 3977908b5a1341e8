#include "app/demos/nbody/nbody.h"

#include <fmt/core.h>

#include "app/core/console.h"
#include "app/demos/nbody/energy_history.h"
#include "app/demos/nbody/force_error.h"
#include "app/demos/nbody/staging.h"
#include "app/demos/nbody/twin.h"
#include "app/demos/nbody/workload.h"
#include "app/io/table/body_file.h"
#include "app/io/table/tipsy.h"
#include "app/os/file.h"
#include "kernels/nbody/models.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace nbody {
namespace {

constexpr int kStepsPerEnergy = 8;
constexpr int kTrailPointsInFrame = 4;
constexpr int kCellLines = 12 * 1024;
// Up to these numbers of bodies, --solver=auto sums every pair instead of using the tree. Saved results must not depend
// on the device, so the CPU's lower limit applies only in a window.
constexpr int kMaxForDirect = 65536;
constexpr int kMaxForDirectInCpuWindow = 8192;

/// The built-in models come first, in the same order as in their own enum, and the input file comes last.
enum class Source : std::uint8_t { kCollision, kDisc, kPlummer, kShell, kRandom, kFile };
enum class SolverChoice : std::uint8_t { kAuto, kDirect, kTree };

/// A change to any of these starts the simulation again.
struct Start {
  Source source = Source::kCollision;
  int bodies = 32768;

  bool operator==(const Start& other) const {
    return source == other.source && (source == Source::kFile || bodies == other.bodies);
  }
};

/// Removes some readouts from the panel, though not from the JSON, so that the twin's are seen without scrolling.
void shorten_for_twin(Readouts& readouts, const Frame& frame) {
  for (Readout& readout : readouts) {
    for (const char* key : {"bodies", "interactions_per_second", "gflops", "energy"}) {
      if (readout.key == key) readout.label.clear();
    }
  }
  // Clearing its label does not hide a plot, so the plot is removed. The final frame keeps it, because that frame is
  // written as JSON.
  if (!frame.is_final) std::erase_if(readouts, [](const Readout& readout) { return readout.key == "energy_drifts"; });
}

class NBody final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("model", start_.source, {kSourceNames.begin(), kSourceNames.end()}, "How the bodies start")
        .reset_by_file()
        .default_from([this] { return file_.bodies.empty() ? "collision" : "file"; });
    parameters.add("bodies", start_.bodies, {1, kMaxBodies}, "How many bodies, unless a file gives them")
        .logarithmic()
        .on_cpu(4096);
    parameters.add("precision", precision_, {kPrecisionNames.begin(), kPrecisionNames.end()},
                   "The precision of all the arithmetic; switching keeps the state");
    parameters.add("solver", solver_, {"auto", "direct", "tree"},
                   "Every pair, or a Barnes-Hut tree; auto picks by the count");
    parameters.add("theta", physics_.theta, {0, 1}, "The tree's opening angle; smaller is slower and more exact");
    // A file may be in any units, but a slider needs a range that suits it.
    const auto up_to = [this](double usual, double of_file) {
      return Range{0, is_file() ? std::max(usual, of_file) : usual};
    };
    constexpr Range kAnyUnits{0, 1e30};
    parameters.add("dt", physics_.dt, kAnyUnits, "The time that a step covers").logarithmic().slider_from([=, this] {
      return up_to(1, extent_.radius / extent_.speed);
    });
    parameters.add("steps", steps_, {1, 1'000'000}, "Steps a frame; a window takes fewer to stay lively").logarithmic();
    parameters.add("gravity", physics_.gravity, kAnyUnits, "The constant G").logarithmic().slider_from([=, this] {
      return up_to(100, 100 * extent_.speed * extent_.speed * extent_.radius / extent_.mass);
    });
    parameters.add("softening", physics_.softening, kAnyUnits, "Below this distance the force stops growing")
        .logarithmic()
        .slider_from([=, this] { return up_to(10, extent_.radius); })
        .default_from([this] { return (is_file() ? file_.softening : std::nullopt).value_or(Physics().softening); });
    parameters.add("damping", physics_.damping, {0, 1}, "Multiplies the velocities after each step; 1 loses nothing");
    parameters.add("color", coloring_, {"speed", "origin"}, "By how fast a body moves, or by where it began")
        .default_from([this] {
          return start_.source == Source::kCollision || (is_file() && !is_large_table()) ? "origin" : "speed";
        });
    parameters.add("compare", compares_, "Runs fp32 beside fp64 from the present state, and plots how they part");
    parameters.add("cells", shows_cells_, "Draws the boxes of the tree's larger cells").view();
    parameters.add("trails", shows_trails_, "Draws the paths of up to 128 bodies").view();
    parameters.add("brightness", glow_.brightness, {0.01, 100}, "How bright the points are").logarithmic().view();
    parameters.add("bloom", glow_.bloom, {0, 8}, "How strong the glow around the points is").view();
    parameters.hide_while([this] { return is_file(); }, {"bodies"});
    parameters.hide_while([this] { return running_.physics.solver != Solver::kTree; }, {"theta", "cells"});
    parameters.hide_while([this] { return count() > kMaxInSmallSystem; }, {"trails"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    if (is_file()) return camera_for(extent_);
    return Camera{.eye = kUsualEye * (start_.source == Source::kDisc ? 0.42F : 1.0F)};
  }

  void load(const std::filesystem::path& path) override {
    file_ = read_bodies(path);
    for (const std::string& remark : file_.remarks) say(about_file(path, remark));
    extent_ = extent_of(file_.bodies);
    restart();
  }

  void restart() override {
    twin_.reset();
    simulation_.reset();
  }

  void prepare(const Frame& frame) override {
    if (!simulation_ || start_ != running_.start) {
      restart();
      simulation_ = Simulation::make(frame.device, precision_, first_bodies(frame));
      energy_ = {};
      time_ = 0;
    } else {
      collect_energies();
      if (twin_) twin_->measure(*simulation_);
      if (precision_ != running_.precision) {
        simulation_ = Simulation::make(frame.device, precision_, simulation_->bodies());
        twin_.reset();
      }
    }
    const Physics physics = physics_for(frame);
    // Changing gravity or softening changes the formula for the energy, so earlier values can no longer be compared.
    if (physics.gravity != running_.physics.gravity || physics.softening != running_.physics.softening) energy_ = {};
    if (physics != running_.physics || time_ == 0) force_error_ = {};
    running_ = {start_, frame.kernel, precision_, physics};
    if (!compares_) twin_.reset();
    if (compares_ && !twin_)
      twin_ = std::make_unique<Twin>(frame.device, is_fp32() ? Precision::kFp64 : Precision::kFp32, *simulation_);
    for_both([&](Simulation& simulation, bool /*is_twin*/) {
      simulation.configure(frame.kernel, physics);
      simulation.trail_every(has_trails() ? divide_up(steps_, kTrailPointsInFrame) : 0);
      // The first force calculation is done here so that it is not timed. It can be slow, though, so a window leaves it
      // to step().
      if (!frame.is_interactive()) simulation.advance(0);
    });
    simulation_->measure_energy_every(kStepsPerEnergy);
  }

  void step(const Frame& frame, Canvas& canvas) override {
    const int wanted = frame.paused ? 0 : steps_;
    int taken = 0;
    interactions_ = frame.run_in_pieces([&](double interactions) {
      const Progress progress = twin_ ? twin_->advance(*simulation_, wanted - taken, interactions)
                                      : simulation_->advance(wanted - taken, interactions);
      taken += progress.steps;
      return WorkPiece{progress.interactions, taken == wanted};
    });
    time_ += taken * physics_.dt;
    // In a window the problem is reported by report() instead, so that the picture stays on screen.
    if (!frame.is_interactive()) require_sound();
    if (frame.is_seen) draw(frame, canvas);
  }

  [[nodiscard]] Work work() const override { return work_of(interactions_, count(), running_.physics); }

  Readouts report(const Frame& frame, const Canvas& /*canvas*/, double rate) override {
    require_sound();
    if (frame.is_final) simulation_->measure_energy_now();
    collect_energies();
    const bool is_tree = running_.physics.solver == Solver::kTree;
    const double interactions = is_tree ? rate * simulation_->interactions_per_body() : rate;
    // These are the floating-point operations in one interaction, as NVIDIA's n-body sample counts them.
    const double flops = is_fp32() ? 20 : 30;
    Readouts readouts{{"bodies", "Bodies", std::int64_t{count()}},
                      {"solver", "Solver", is_tree ? "tree" : "direct"},
                      {"time", "Time", time_},
                      {"interactions_per_second", "Interactions a second", interactions},
                      {"gflops", "GFLOP/s", interactions * flops / 1e9}};
    if (is_tree) force_error_.measure(*simulation_, count(), frame);
    force_error_.add_to(readouts);
    energy_.add_to(readouts);
    if (!twin_) return readouts;
    twin_->measure(*simulation_);
    shorten_for_twin(readouts, frame);
    twin_->add_to(readouts);
    return readouts;
  }

  Data results(const Canvas& /*canvas*/, std::string_view extension) override {
    if (extension == ".npy") return array_of(simulation_->bodies());
    if (extension != ".tipsy") return table_of(simulation_->bodies());
    return Encoded{
        encode_tipsy(simulation_->bodies(), time_, physics_.softening, is_file() ? file_.tipsy : std::string_view())};
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    if (!simulation_) return;
    check_forces(*simulation_, running_.kernel, running_.precision, running_.physics, checks);
    check_points(*simulation_, look_for(frame), half_for(frame, false), canvas.read<Vec4f>(LayerKind::kPoints), checks);
  }

  void autotest(Trials& trials) override { run_trials(trials); }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return make_workload(frame.device, first_bodies(frame), precision_, physics_for(frame));
  }

  std::vector<Case> cases(const Frame& frame) override { return standard_cases(frame); }

  [[nodiscard]] Footprint footprint(const Frame& frame) const override {
    const bool is_tree = physics_for(frame).solver == Solver::kTree;
    const double in_fp32 = is_tree ? 290 : 112;
    const double in_fp64 = is_tree ? 490 : 208;
    const double alone = is_fp32() ? in_fp32 : in_fp64;
    return {count() * (compares_ ? in_fp32 + in_fp64 + sizeof(Vec3d) : alone), 1.5 * count() * sizeof(Body)};
  }

 private:
  [[nodiscard]] bool is_file() const { return start_.source == Source::kFile; }
  [[nodiscard]] bool is_large_table() const { return file_.tipsy.empty() && count() > kMaxInSmallSystem; }
  [[nodiscard]] bool is_fp32() const { return precision_ == Precision::kFp32; }
  [[nodiscard]] int count() const {
    return is_file() ? std::max(static_cast<int>(file_.bodies.size()), 1) : start_.bodies;
  }
  [[nodiscard]] bool has_trails() const { return shows_trails_ && count() <= kMaxInSmallSystem; }

  [[nodiscard]] std::vector<Body> first_bodies(const Frame& frame) const {
    if (is_file() && file_.bodies.empty()) throw InputError("--model=file needs a --file");
    return is_file() ? file_.bodies : make_bodies(static_cast<Model>(start_.source), start_.bodies, frame.seed);
  }

  [[nodiscard]] Physics physics_for(const Frame& frame) const {
    const int most = frame.is_interactive() && !frame.device.is_gpu() ? kMaxForDirectInCpuWindow : kMaxForDirect;
    Physics physics = physics_;
    const bool is_tree = solver_ == SolverChoice::kAuto ? count() > most : solver_ == SolverChoice::kTree;
    physics.solver = is_tree ? Solver::kTree : Solver::kDirect;
    return physics;
  }

  template <typename Use>
  void for_both(const Use& use) {
    use(*simulation_, false);
    if (twin_) use(twin_->simulation(), true);
  }

  void require_sound() {
    for_both([](const Simulation& simulation, bool /*is_twin*/) { simulation.require_sound(); });
  }

  void collect_energies() {
    for (const double energy : simulation_->take_energies()) energy_.record(energy);
  }

  [[nodiscard]] Look look_for(const Frame& frame) const {
    const Look look = is_file() ? nbody::look_for(extent_, coloring_) : Look{coloring_};
    return twin_ ? at_half_size(look, frame.camera) : look;
  }

  [[nodiscard]] std::optional<HalfView> half_for(const Frame& frame, bool is_twin) const {
    return twin_ ? std::optional(half_of_view(frame, is_twin == is_fp32())) : std::nullopt;
  }

  void draw(const Frame& frame, Canvas& canvas) {
    glow_.palette = coloring_ == Coloring::kOrigin ? Glow::Palette::kTwoTone : Glow::Palette::kHeat;
    const int systems = twin_ ? 2 : 1;
    const int trail_lines = has_trails() ? kTrailLength * count() : 0;
    const int cell_lines = shows_cells_ && running_.physics.solver == Solver::kTree ? kCellLines : 0;
    const int each = trail_lines + cell_lines;
    const int all_lines = twin_ ? (2 * each) + 1 : each;
    const std::span<Vec4f> points = canvas.points(systems * count(), glow_);
    const std::span<LineSegment> lines = all_lines > 0 ? canvas.lines(all_lines) : std::span<LineSegment>();
    if (twin_) {
      const LineSegment divider = divider_for(frame.camera);
      copy_bytes(frame.device, &lines.back(), &divider, sizeof divider);
    }
    const Look look = look_for(frame);
    for_both([&](Simulation& simulation, bool is_twin) {
      const std::span<Vec4f> own_points = points.subspan(is_twin ? count() : 0, count());
      const std::span<LineSegment> own_lines = lines.subspan(is_twin ? each : 0, each);
      simulation.paint(look, own_points);
      simulation.paint_trails(look, own_lines.first(trail_lines));
      if (cell_lines > 0) simulation.paint_cells(look, own_lines.last(cell_lines));
      if (const auto half = half_for(frame, is_twin)) move_into(frame.device, *half, own_points, own_lines);
    });
  }

  Start start_;
  Precision precision_ = Precision::kFp32;
  SolverChoice solver_ = SolverChoice::kAuto;
  Physics physics_;
  int steps_ = 1;
  Coloring coloring_ = Coloring::kOrigin;
  bool compares_ = false;
  bool shows_cells_ = false;
  bool shows_trails_ = true;
  Glow glow_;
  BodyFile file_;
  Extent extent_;

  struct {
    Start start;
    Kernel kernel = Kernel::kTuned;
    Precision precision = Precision::kFp32;
    Physics physics;
  } running_;  // the settings that the simulation has
  std::unique_ptr<Simulation> simulation_;
  std::unique_ptr<Twin> twin_;
  EnergyHistory energy_;
  ForceError force_error_;
  double time_ = 0;
  double interactions_ = 0;
};

}  // namespace
}  // namespace nbody

DemoInfo nbody_demo() {
  return {.name = "nbody",
          .summary = "Gravity among up to millions of stars",
          .about =
              "The direct sum takes every pair; its tuned kernel works each out once for both. The tree takes a far "
              "cell as one, and a warp walks it for 64 stars together. Arithmetic bounds both.",
          .opens = "a tipsy file, a table or a NumPy array of bodies",
          .formats = {".csv", ".tipsy", ".npy"},
          .best_frames = 400,
          .make = make_demo<nbody::NBody>,
          .extensions = {".tipsy", ".csv", ".tsv", ".txt", ".dat", ".npy"}};
}

}  // namespace kernelscope
