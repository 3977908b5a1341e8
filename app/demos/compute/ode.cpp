#include <fmt/format.h>

#include <numeric>

#include "app/demos/compute/compute.h"
#include "app/demos/compute/job_demo.h"
#include "app/demos/compute/ode_checks.h"
#include "app/demos/compute/ode_workload.h"
#include "app/paint/ode_picture.h"

namespace kernelscope {
namespace ode {
namespace {

/// Returns how many times the solver stops to record a point of each trail. Every stop costs kernel launches, so a
/// short adaptive solve, which has little to show, gets fewer.
int stops_for(const Problem& problem) {
  constexpr int kMin = 64;
  constexpr int kMax = 1024;
  if (!problem.is_adaptive()) return kMax;
  return static_cast<int>(std::clamp<double>(problem.duration / describe(problem.model).dt, kMin, kMax));
}
constexpr std::array kSolverNames{"euler", "rk4", "bs23", "backward-euler"};
constexpr std::array kPrecisionNames{"fp32", "fp64"};

enum class View : std::uint8_t { kBoth, kPhase, kDiagram };

class Ode final : public JobDemo {
 public:
  void declare(Parameters& parameters) override {
    const auto usual = [this] { return describe(settings_.model); };
    parameters.add("model", settings_.model, {kModelNames.begin(), kModelNames.end()}, "The equations");
    parameters.add("solver", settings_.solver, {kSolverNames.begin(), kSolverNames.end()},
                   "Only bs23 chooses its own steps");
    parameters.add("precision", settings_.precision, {kPrecisionNames.begin(), kPrecisionNames.end()},
                   "The precision of all the arithmetic");
    parameters.add("count", settings_.count, {1, 1 << 26}, "How many models").logarithmic().on_cpu(4096);
    parameters.add("sweep", sweep_, {-1e9, 1e9}, "The first and the last model's rho, mu, current or coupling")
        .default_from([=] { return Range{usual().sweep.low, usual().sweep.high}; })
        .slider_from([=, this] { return Range{0, (settings_.model == Model::kLorenz ? 12 : 4) * usual().sweep.high}; });
    parameters.add("duration", settings_.duration, {0, 1e6}, "The time to solve for").logarithmic().default_from([=] {
      return usual().duration;
    });
    parameters.add("dt", settings_.dt, {1e-9, 100}, "The longest fixed step, or the first of bs23")
        .logarithmic()
        .default_from([=] { return usual().dt; });
    parameters
        .add("tolerance", settings_.tolerance, {1e-14, 0.1},
             "The error that a step of bs23 may make, absolute and relative")
        .logarithmic();
    parameters
        .add("max-steps", settings_.max_steps, {1, 1e9}, "The most steps for bs23; a model that needs more has stalled")
        .logarithmic();
    parameters
        .add("linear", settings_.linear_solver, {"dense", "banded"}, "How backward Euler solves its linear system")
        .default_from([=] { return std::string(usual().is_banded ? "banded" : "dense"); });
    declare_pace(parameters);
    parameters.add("view", view_, {"both", "phase", "diagram"}, "Phase space, the bifurcation diagram, or both")
        .can_remove_camera = true;
    parameters.add("trails", trail_count_, {0, 1024}, "How many models leave a trail").on_cpu(96).view();
    parameters.hide_while([this] { return settings_.solver != Solver::kBs23; }, {"tolerance", "max-steps"});
    parameters.hide_while([this] { return settings_.solver != Solver::kBackwardEuler; }, {"linear"});
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    if (view_ == View::kDiagram) return std::nullopt;
    if (settings_.model == Model::kLorenz)
      return Camera{.eye = {-1.9F, 0.45F, 3.7F}, .target = {0, -0.04F, 0}, .fov = 31};
    return Camera{.eye = {3.3F, 1.1F, 3.3F}, .target = {0, -0.12F, 0}, .fov = 29};
  }

  Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) override {
    const Problem& solved = ensemble_->problem();
    const Description description = describe(solved.model);
    Table table{.columns = description.components};
    if (const Census failed = census(); failed.diverged + failed.stalled > 0) {
      table.failure = fmt::format("of {} models, {} diverged and {} stalled; their state is nan", solved.count,
                                  failed.diverged, failed.stalled);
    }
    table.columns.insert(table.columns.begin(), description.swept);
    table.cells.reserve(table.columns.size() * solved.count);
    constexpr int kRowsAtOnce = 1 << 16;
    for (int first = 0; first < solved.count; first += kRowsAtOnce) {
      std::vector<int> models(std::min(kRowsAtOnce, solved.count - first));
      std::iota(models.begin(), models.end(), first);
      for (int model = first; const Outcome& row : ensemble_->outcomes(models)) {
        table.cells.push_back(solved.sweep.value(model++, solved.count));
        for (const double value : std::span(row.state).first(description.start.size()))
          table.cells.push_back(row.fate == Fate::kSound ? value : NAN);
      }
    }
    return table;
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    check_ensemble(frame.device, frame.kernel, *ensemble_, checks);
    check_chart(canvas, checks);
  }

  void autotest(Trials& trials) override {
    constexpr std::array kCounts{1, 2, 67, 257, 13};
    std::size_t trial = 0;
    for (const char* const& model : kModelNames) {
      for (const std::string solver : {"euler", "rk4", "bs23", "dense", "banded"}) {
        for (const char* precision : kPrecisionNames) {
          const bool is_implicit = solver == "dense" || solver == "banded";
          run_whole(trials, fmt::format("{} {} {}", model, solver, precision),
                    {{"model", model},
                     {"solver", is_implicit ? "backward-euler" : solver},
                     {"linear", is_implicit ? solver : "dense"},
                     {"precision", precision},
                     {"count", std::to_string(kCounts.at((trial++ * 3 / 2) % kCounts.size()))},
                     {"duration", to_text(69.5 * describe(static_cast<Model>(&model - kModelNames.data())).dt)}});
        }
      }
    }
    run_whole(
        trials, "steps so long that backward Euler must swap rows",
        {{"solver", "backward-euler"}, {"precision", "fp64"}, {"count", "5"}, {"dt", "0.2"}, {"duration", "0.4"}});
    check_solvers(trials.frame(), trials.checks());
  }

  std::unique_ptr<Workload> workload(const Frame& frame) override { return make_workload(frame.device, problem()); }

  [[nodiscard]] Footprint footprint(const Frame& /*frame*/) const override {
    const std::size_t real = settings_.precision == Precision::kFp64 ? sizeof(double) : sizeof(float);
    // Besides its state, each model stores its own time and step size.
    const std::size_t reals = describe(settings_.model).start.size() + 2;
    constexpr double kTrailBytes = 25e6;
    return {kTrailBytes + (size().amount * static_cast<double>((reals * real) + sizeof(int)))};
  }

  std::vector<Case> cases(const Frame& frame) override {
    const bool is_gpu = frame.device.is_gpu();
    const auto of = [&](Solver solver) -> Case {
      return {fmt::format("ode/{}{}", kSolverNames.at(static_cast<std::size_t>(solver)), is_gpu ? "" : "-8k"),
              [=] { return make_workload(frame.device, {.solver = solver, .count = is_gpu ? 1 << 23 : 1 << 13}); }};
    };
    return {of(Solver::kRk4), of(Solver::kBs23)};
  }

 protected:
  [[nodiscard]] JobSize size() const override {
    constexpr double kNanosecondsInStep = 2;
    return {static_cast<double>(settings_.count), "models", kNanosecondsInStep * settings_.duration / settings_.dt};
  }

  void start(const Frame& frame) override {
    ensemble_.reset();
    ensemble_ = std::make_unique<Ensemble>(frame.device, problem(), stops_for(problem()));
    trails_ = std::make_unique<Trails>(frame.device, *ensemble_);
    trails_->record(*ensemble_);
    census_.reset();
  }

  [[nodiscard]] double fraction_done() const override { return ensemble_->is_done() ? 1 : ensemble_->fraction_done(); }

  double advance(Kernel kernel, double /*wanted*/, double limit) override {
    census_.reset();
    const int stops_before = ensemble_->stops_done();
    // All the models advance through time together, so a piece is as many of them as the limit allows.
    const double amount = ensemble_->advance(kernel, limit);
    if (ensemble_->stops_done() != stops_before) trails_->record(*ensemble_);
    return amount;
  }

  void draw(const Frame& frame, chart::Rect page, ImageView<Rgba8> image, Overlay& overlay) override {
    const float divide = view_ == View::kBoth ? 0.7F : static_cast<float>(view_ == View::kPhase);
    const Description description = describe(settings_.model);
    const auto name_of = [&](int axis) {
      const int component = trails_->axes().at(axis).component;
      return component == Axis::kSweep ? description.swept : description.components.at(component);
    };
    std::optional<Projection> projection;
    std::optional<chart::Rect> diagram;
    if (view_ != View::kDiagram) {
      const auto [right, up, forward] = frame.camera.axes();
      projection = {page.part({0, 0}, {1, divide}), frame.camera.eye, right, up, forward, frame.camera.half_height()};
      draw_axes(*projection, {name_of(0), name_of(1), name_of(2)}, overlay);
    }
    if (view_ != View::kPhase) {
      diagram = overlay.inset(page.part({0, divide}, {1, 1}), 56, 26, 24, 30);
      const Axis& axis = trails_->axes().front();
      overlay.ticks_below(*diagram, sweep_.min, sweep_.max);
      overlay.ticks_beside(diagram->part({0, 0.02F}, {1, 0.98F}), axis.high, axis.low);
      overlay.text(fmt::format("Where {} turns, against {}", name_of(0), description.swept),
                   overlay.beside(diagram->at(0, 0), 0, -12));
    }
    trails_->paint(*ensemble_, trail_count_, projection, diagram, image);
  }

  Readouts readouts(double rate) override {
    const Problem& solved = ensemble_->problem();
    const double steps = solved.is_adaptive() ? static_cast<double>(census().attempts) / solved.count
                                              : std::round(fraction_done() * static_cast<double>(solved.fixed_steps()));
    return {{"time", "Time", fraction_done() * solved.duration},
            {"steps", "Steps a model", steps},
            {"steps_per_second", "Steps a second", fraction_done() > 0 ? rate * steps / fraction_done() : 0},
            {"diverged", "Diverged", static_cast<std::int64_t>(census().diverged)},
            {"stalled", "Stalled", static_cast<std::int64_t>(census().stalled)}};
  }

 private:
  [[nodiscard]] Problem problem() const {
    Problem problem = settings_;
    problem.sweep = {sweep_.min, sweep_.max};
    return problem;
  }

  const Census& census() { return census_ ? *census_ : census_.emplace(ensemble_->census()); }

  /// Draws the axes as three edges of the plot's cube that start from one corner.
  static void draw_axes(const Projection& projection, const std::array<std::string, 3>& names, Overlay& overlay) {
    // Each axis is drawn in pieces, so that the pieces outside the plot can be left out.
    constexpr int kPieces = 16;
    const Vec3f corner{-1, -1, -1};
    for (std::size_t axis = 0; const Vec3f along : {Vec3f{2, 0, 0}, Vec3f{0, 2, 0}, Vec3f{0, 0, 2}}) {
      const auto seen = [&](int piece) {
        return projection.project(corner + (along * (static_cast<float>(piece) / kPieces)));
      };
      for (int piece = 0; piece < kPieces; ++piece) {
        if (projection.rect.holds(seen(piece)) && projection.rect.holds(seen(piece + 1)))
          overlay.line(seen(piece), seen(piece + 1));
      }
      if (projection.rect.holds(seen(kPieces))) overlay.text(names.at(axis), overlay.beside(seen(kPieces), 7, -7));
      ++axis;
    }
  }

  Problem settings_{.count = 1 << 16};
  Range sweep_;
  View view_ = View::kBoth;
  int trail_count_ = 384;

  std::unique_ptr<Ensemble> ensemble_;
  std::unique_ptr<Trails> trails_;
  std::optional<Census> census_;
};

}  // namespace
}  // namespace ode

DemoInfo ode_demo() {
  return {.name = "ode",
          .summary = "Up to millions of differential equations",
          .about =
              "A thread solves each model, and color shows its place in the sweep. The simple kernel reads and "
              "writes the state at each step; the tuned one keeps it in registers. Arithmetic bounds it.",
          .formats = {".csv"},
          .make = make_demo<ode::Ode>};
}

}  // namespace kernelscope
