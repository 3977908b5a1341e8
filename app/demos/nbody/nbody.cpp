#include "app/demos/nbody/nbody.h"

#include <fmt/core.h>

#include "app/demos/nbody/checks.h"
#include "app/demos/nbody/energy_history.h"
#include "kernels/nbody/models.h"

namespace kernelscope {
namespace nbody {
namespace {

constexpr int kMostBodies = 1 << 22;
constexpr int kStepsPerEnergy = 8;
constexpr std::array kModelNames{"collision", "disc", "plummer", "shell", "random"};
constexpr std::array kPrecisionNames{"fp32", "fp64"};

/// A change to any of these starts the simulation again.
struct Start {
  Model model = Model::kCollision;
  int bodies = 32768;

  bool operator==(const Start&) const = default;
};

class OneStep final : public Workload {
 public:
  OneStep(const Frame& frame, Start start, Precision precision, const Physics& physics)
      : simulation_(Simulation::make(frame.device, precision, make_bodies(start.model, start.bodies, frame.seed))),
        precision_(precision),
        physics_(physics),
        bodies_(start.bodies) {}

  void run(Kernel kernel) override {
    simulation_->configure(kernel, physics_);
    simulation_->advance(1);
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    check_forces(*simulation_, precision_, physics_.softening, checks);
  }

  [[nodiscard]] Work work() const override { return {bodies_ * bodies_, "interactions"}; }

 private:
  std::unique_ptr<Simulation> simulation_;
  Precision precision_;
  Physics physics_;
  double bodies_;
};

class NBody final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("model", start_.model, {kModelNames.begin(), kModelNames.end()}, "How the bodies start");
    parameters.add("bodies", start_.bodies, {1, kMostBodies}, "How many; a step costs the square of this")
        .logarithmic()
        .on_cpu(4096);
    parameters.add("precision", precision_, {kPrecisionNames.begin(), kPrecisionNames.end()},
                   "Of all the arithmetic; switching keeps the state");
    parameters.add("dt", physics_.dt, {0, 1}, "The time that a step covers").logarithmic();
    parameters.add("steps", steps_, {1, 1'000'000}, "Steps a frame; a window takes fewer to stay lively").logarithmic();
    parameters.add("gravity", physics_.gravity, {0, 100}, "The constant G").logarithmic();
    parameters.add("softening", physics_.softening, {0, 10}, "Below this distance the pull stops growing")
        .logarithmic();
    parameters.add("damping", physics_.damping, {0, 1}, "Multiplies the velocities after each step; 1 loses nothing");
    parameters.add("color", coloring_, {"speed", "origin"}, "By how fast a body moves, or by where it began")
        .default_from([this] { return std::string(start_.model == Model::kCollision ? "origin" : "speed"); });
    parameters.add("brightness", glow_.brightness, {0.01, 100}, "Of the points").logarithmic().view();
    parameters.add("bloom", glow_.bloom, {0, 8}, "Of the glow around them").view();
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    const float distance = start_.model == Model::kDisc ? 0.42F : 1.0F;
    return Camera{.eye = Vec3f{0, 7.4F, 7.2F} * distance};
  }

  void restart() override { simulation_.reset(); }

  void prepare(const Frame& frame) override {
    if (!simulation_ || start_ != running_.start) {
      simulation_ = Simulation::make(frame.device, precision_, make_bodies(start_.model, start_.bodies, frame.seed));
      energy_ = {};
      time_ = 0;
    } else {
      collect_energies();
      if (precision_ != running_.precision)
        simulation_ = Simulation::make(frame.device, precision_, simulation_->bodies());
    }
    // Energies under different laws cannot be compared.
    if (physics_.gravity != running_.physics.gravity || physics_.softening != running_.physics.softening) energy_ = {};
    running_ = {start_, precision_, physics_};
    simulation_->configure(frame.kernel, physics_);
    simulation_->measure_energy_every(kStepsPerEnergy);
    // A window leaves this first sum to step(), which spreads it over frames.
    if (!frame.is_paced()) simulation_->advance(0);
  }

  void step(const Frame& frame, Canvas& canvas) override {
    const Progress progress = simulation_->advance(frame.paused ? 0 : steps_, frame.allowance / work().cost);
    interactions_ = progress.interactions;
    time_ += progress.steps * physics_.dt;
    glow_.palette = coloring_ == Coloring::kOrigin ? Glow::Palette::kTwoTone : Glow::Palette::kHeat;
    simulation_->paint(coloring_, canvas.points(start_.bodies, glow_));
  }

  [[nodiscard]] Work work() const override {
    constexpr double kFp64Cost = 4;  // between a data-centre GPU's 2 and a desktop one's 64
    return {interactions_, "interactions", running_.precision == Precision::kFp64 ? kFp64Cost : 1};
  }

  Readouts report(const Frame& frame, const Canvas& /*canvas*/, double rate) override {
    if (!frame.is_paced()) simulation_->measure_energy_now();
    collect_energies();
    const double flops = precision_ == Precision::kFp32 ? 20 : 30;  // an interaction, as NVIDIA's sample counts
    Readouts readouts{{"time", "Time", time_},
                      {"interactions_per_second", "Interactions a second", rate},
                      {"gflops", "GFLOP/s", rate * flops / 1e9}};
    energy_.add_to(readouts);
    return readouts;
  }

  Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) override {
    Table table{.columns = {"mass", "x", "y", "z", "vx", "vy", "vz"}};
    for (const auto& [mass, at, velocity, origin] : simulation_->bodies()) {
      table.cells.insert(table.cells.end(), {mass, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z});
    }
    return table;
  }

  void verify(const Frame& /*frame*/, const Canvas& canvas, Checks& checks) override {
    if (!simulation_) return;
    check_forces(*simulation_, running_.precision, running_.physics.softening, checks);
    check_points(*simulation_, canvas.read<Vec4f>(LayerKind::kPoints), checks);
  }

  void autotest(Trials& trials) override {
    constexpr std::array kCounts{1, 2, 33, 513, 1543};  // one for each model
    for (const Precision precision : {Precision::kFp32, Precision::kFp64}) {
      const std::string name = kPrecisionNames.at(static_cast<int>(precision));
      for (std::size_t i = 0; i < kCounts.size(); ++i) {
        const std::string count = std::to_string(kCounts.at(i));
        trials.run(fmt::format("{}, {} bodies", name, count),
                   {{"precision", name}, {"bodies", count}, {"model", kModelNames.at(i)}}, 2);
      }
      trials.run(name + ", no softening", {{"precision", name}, {"bodies", "257"}, {"softening", "0"}});
      trials.name_checks(name);
      check_dynamics(precision, trials);
    }
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    return std::make_unique<OneStep>(frame, start_, precision_, physics_);
  }

  std::vector<Case> cases(const Frame& frame) override {
    const auto of = [&](Precision precision, int kibibodies) -> Case {
      return {fmt::format("nbody/{}-{}k", kPrecisionNames.at(static_cast<int>(precision)), kibibodies), [=] {
                return std::make_unique<OneStep>(frame, Start{Model::kPlummer, kibibodies * 1024}, precision,
                                                 Physics{});
              }};
    };
    if (!frame.device.is_gpu()) return {of(Precision::kFp32, 16), of(Precision::kFp64, 8)};
    return {of(Precision::kFp32, 16), of(Precision::kFp32, 256), of(Precision::kFp64, 256)};
  }

 private:
  void collect_energies() {
    for (const double energy : simulation_->take_energies()) energy_.record(energy);
  }

  Start start_;
  Precision precision_ = Precision::kFp32;
  Physics physics_;
  int steps_ = 1;
  Coloring coloring_ = Coloring::kOrigin;
  Glow glow_;

  struct {
    Start start;
    Precision precision = Precision::kFp32;
    Physics physics;
  } running_;  // the settings that the simulation has
  std::unique_ptr<Simulation> simulation_;
  EnergyHistory energy_;
  double time_ = 0;
  double interactions_ = 0;
};

}  // namespace
}  // namespace nbody

DemoInfo nbody_demo() {
  return {.name = "nbody",
          .summary = "Gravity between every pair of stars",
          .about =
              "Every body pulls on every other. The simple kernel gives each body a thread that visits all the "
              "rest. The tuned kernel works out each pair once for both, with the bodies held in registers and "
              "their sums passed round the warp. Arithmetic bounds it.",
          .formats = {".csv"},
          .best_frames = 400,
          .make = make_demo<nbody::NBody>};
}

}  // namespace kernelscope
