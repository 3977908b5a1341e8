#include "kernels/nbody/simulation.h"

#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "kernels/nbody/few_steps.h"
#include "kernels/nbody/measures.h"
#include "kernels/nbody/painters.h"
#include "kernels/nbody/storage.h"
#include "kernels/nbody/tree.h"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope::nbody {
namespace {

template <typename Real>
class SimulationIn final : public Simulation {
 public:
  SimulationIn(Device device, std::span<const Body> bodies)
      : device_(device),
        count_(static_cast<int>(bodies.size())),
        units_(extent_of(bodies)),
        storage_(device, bodies, units_),
        now_(storage_.moment(0)),
        next_(storage_.moment(1)),
        physics_(units_.inner({})),
        alarm_(device, 1),
        parts_(device, 3 * sum_parts()) {
    alarm_.fill_with_byte(0xFF);
  }

  void configure(Kernel kernel, const Physics& outer) override {
    const Physics physics = units_.inner(outer);
    if (kernel == kernel_ && physics == physics_) return;
    const auto forces = [](const Physics& of) { return std::tuple(of.gravity, of.softening, of.solver, of.theta); };
    if (kernel != kernel_ || forces(physics) != forces(physics_)) has_accelerations_ = false;
    if (physics.softening > 0) fill_bytes(device_, &alarm_.data()->contact, 0xFF, sizeof(Alarm::contact));
    if (physics.solver != Solver::kTree) tree_.reset();
    if (physics.solver != physics_.solver) sum_sizer_ = {};
    kernel_ = kernel;
    physics_ = physics;
    summed_ = 0;
  }

  Progress advance(int steps, double interactions) override {
    const bool is_small =
        count_ <= kMaxInSmallSystem && kernel_ == Kernel::kTuned && physics_.solver == Solver::kDirect;
    Progress progress;
    while (!has_accelerations_ || progress.steps < steps) {
      const bool is_step = has_accelerations_;
      if (progress.interactions > 0 && progress.interactions >= interactions) break;
      if (is_step && is_small) {
        const int taken = take_few_steps(steps - progress.steps, interactions - progress.interactions);
        progress = {progress.steps + taken, progress.interactions + (taken * cost_of_sum(count_, physics_))};
        continue;
      }
      progress.interactions += sum(interactions - progress.interactions, is_step);
      if (summed_ > 0) continue;
      std::swap(now_, next_);
      has_accelerations_ = true;
      steps_ += is_step;
      progress.steps += is_step;
      record_trail();
    }
    return progress;
  }

  void paint(const Look& look, std::span<Vec4f> points) const override {
    for_each(device_, "nbody paint", count_, PaintBody<Real>{now_, inner(look), points.data()});
  }

  void trail_every(int steps) override {
    if (steps == trail_.steps_apart || count_ > kMaxInSmallSystem) return;
    trail_places_.grow_to(device_, std::size_t{kTrailLength} * count_);
    trail_ = {trail_places_.data(), steps_, steps};
    record_trail();
  }

  void paint_trails(const Look& look, std::span<LineSegment> lines) const override {
    const std::int64_t newest = trail_.steps_apart > 0 ? (steps_ - trail_.first_step) / trail_.steps_apart : -1;
    for_each(device_, "nbody trails", lines.size(), PaintTrail<Real>{now_, inner(look), trail_, newest, lines.data()});
  }

  void paint_cells(const Look& look, std::span<LineSegment> lines) override {
    fill_bytes(device_, lines.data(), 0, lines.size_bytes());
    if (tree_) tree_->outline(static_cast<float>(inner(look).scale), look.shift, lines);
  }

  void require_sound() const override {
    throw_if_raised(alarm_.download().front(), std::is_same_v<Real, float> ? "fp32" : "fp64");
  }

  [[nodiscard]] std::vector<Body> bodies() const override { return storage_.bodies_at(now_); }

  [[nodiscard]] std::vector<Vec3d> accelerations() const override {
    return has_accelerations_ ? storage_.accelerations_at(now_) : std::vector<Vec3d>();
  }

  [[nodiscard]] double smallest_acceleration() const override {
    return units_.acceleration() * std::pow(std::numeric_limits<Real>::min(), 2.0 / 3);  // where 1 / r³ does
  }

  void measure_energy_every(int steps) override { steps_per_energy_ = steps; }

  void measure_energy_now() override {
    if (summed_ > 0) return;
    while (!knows_present_energy_) sum(INFINITY, false);
  }

  std::vector<double> take_energies() override {
    std::vector<double> energies(std::exchange(energies_, 0));
    for (std::size_t i = 0; i < energies.size(); ++i) energies[i] = total_of(i) * units_.energy();
    return energies;
  }

  [[nodiscard]] double interactions_per_body() const override {
    return tree_ ? tree_->interactions() / count_ : count_;
  }

  std::vector<double> force_errors(int samples, std::uint64_t seed) override {
    if (!has_accelerations_) return {};
    const std::size_t parts = device_.is_gpu() ? 1023 : 1;
    force_samples_.grow_to(device_, samples * (parts + 1));
    const Parts all{samples, kInteractionCost * count_, static_cast<double>(parts + 1)};
    sample_sizer_.launch_all(device_, Kernel::kSimple, all, [&](std::size_t first, std::size_t count) {
      for_each(device_, "nbody force sample", count * (parts + 1),
               SampleForces<Real>{now_, static_cast<std::size_t>(count_), squared_softening<Real>(physics_.softening),
                                  seed, parts, first * (parts + 1), force_samples_.data()});
    });
    const std::vector<Vec3d> sums = force_samples_.download();
    std::vector<double> errors;
    for (const Vec3d* first = sums.data(); std::cmp_less(errors.size(), samples); first += parts + 1) {
      const Vec3d direct = std::accumulate(first, first + parts, Vec3d{});
      errors.push_back(first[parts] == direct ? 0 : length(first[parts] - direct) / length(direct));
    }
    return errors;
  }

  void locate(std::span<Vec3d> positions) const override {
    for_each(device_, "nbody locate", count_, Locate<Real>{now_.bodies, units_.length, positions.data()});
  }

  double rms_distance_from(std::span<const Vec3d> positions) override {
    for_each(device_, "nbody distance", sum_parts(),
             SumSquaredDistances<Real>{now_.bodies, units_.length, positions, parts_.data() + (2 * sum_parts())});
    return std::sqrt(total_of(2) / count_);
  }

 private:
  static constexpr double kInteractionCost = 26 * kInstructionCost<Real>;
  static constexpr double kMinPerLaunch = 0x1p20;  // interactions

  [[nodiscard]] std::size_t sum_parts() const { return std::min<std::size_t>(count_, kSumParts); }

  [[nodiscard]] Look inner(Look look) const {
    look.scale *= units_.length;
    look.middle_speed /= units_.length;
    return look;
  }

  /// Of one of the three sums whose parts are on the device: two energies and a distance.
  [[nodiscard]] double total_of(std::size_t sum) const {
    std::vector<double> parts(sum_parts());
    copy_bytes(device_, parts.data(), parts_.data() + (sum * parts.size()), parts.size() * sizeof(double));
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  }

  [[nodiscard]] Stride<Real> stride_of(double dt) {
    return {static_cast<Real>(physics_.gravity * dt / 2), static_cast<Real>(dt), static_cast<Real>(physics_.damping),
            steps_, alarm_.data()};
  }

  void record_trail() {
    if (trail_.steps_apart > 0)
      for_each(device_, "nbody trail", count_, RecordTrail<Real>{trail_, steps_, now_.bodies});
  }

  int take_few_steps(int steps, double interactions) {
    constexpr double kMaxSumsInThread = 1 << 18;  // of one pair
    const double budget = std::min(interactions / cost_of_sum(count_, physics_), kMaxSumsInThread / count_);
    const FewSteps<Real> job{now_,
                             count_,
                             static_cast<int>(std::clamp<double>(budget, 1, steps)),
                             stride_of(physics_.dt),
                             squared_softening<Real>(physics_.softening),
                             physics_.softening == 0,
                             trail_};
    if (!device_.is_gpu()) {
      for (int step = 0; step < job.steps; ++step) {
        for (int body = 0; body < count_; ++body) job.drift(now_, step, body);
        for (int body = 0; body < count_; ++body) job.settle(now_, step, body);
      }
    } else if constexpr (kBuiltWithCuda) {
      take_steps_tuned(job);
    }
    steps_ += job.steps;
    knows_present_energy_ = steps_per_energy_ > 0 && steps_ % steps_per_energy_ < job.steps;
    if (knows_present_energy_) sum_energy(now_);
    return job.steps;
  }

  void begin_sum(const Stride<Real>& stride) {
    for_each(device_, "nbody drift", count_, KickAndDrift<Real>{now_, next_, stride});
    if (physics_.softening == 0) {
      contacts_.grow_to(device_, std::bit_ceil(std::size_t{2} * count_));
      contacts_.fill_with_byte(0xFF);
      for_each(device_, "nbody contact", count_, FindContact<Real>{next_.bodies, contacts_.span(), alarm_.data()});
    }
    if (physics_.solver != Solver::kTree) return;
    if (!tree_) tree_ = std::make_unique<Tree<Real>>(device_, count_);
    tree_->build(next_.bodies, static_cast<Real>(physics_.theta));
  }

  /// Works on next_: the state a step on or, unless `is_step`, the present one again. Returns the interactions done.
  double sum(double wanted, bool is_step) {
    const double per_part = cost_of_sum(count_, physics_) / PairRange::kWhole;
    const auto parts_for = [&](double interactions) {
      return static_cast<std::int64_t>(
          std::min(std::ceil(interactions / per_part), static_cast<double>(PairRange::kWhole - summed_)));
    };
    // A part of a tree's walk is some of the bodies, and a part of a direct sum is some of every body's terms.
    const Parts allowed{.count = parts_for(std::max(wanted, double{kMinPerLaunch})),
                        .cost_each = per_part * kInteractionCost,
                        .threads_each = physics_.solver == Solver::kTree ? 1.0 * count_ / PairRange::kWhole : count_,
                        .group = parts_for(kMinPerLaunch)};
    const Stride<Real> stride = stride_of(is_step ? physics_.dt : 0);
    const bool wants_energy = !is_step || (steps_per_energy_ > 0 && (steps_ + 1) % steps_per_energy_ == 0);
    if (summed_ == 0) begin_sum(stride);
    const ForceJob<Real> job{next_.bodies, next_.accelerations, count_, squared_softening<Real>(physics_.softening),
                             wants_energy};
    const std::int64_t parts = sum_sizer_.launch_some(device_, kernel_, allowed, [&](std::int64_t count) {
      const PairRange range{summed_, summed_ + count};
      tree_ ? tree_->add_accelerations(kernel_, job, range) : add_accelerations(device_, kernel_, job, range);
    });
    summed_ = (summed_ + parts) % PairRange::kWhole;
    if (summed_ == 0) {
      if (is_step) for_each(device_, "nbody kick", count_, KickAndDamp<Real>{next_, stride});
      if (wants_energy) sum_energy(next_);
      knows_present_energy_ = wants_energy;
    }
    return per_part * static_cast<double>(parts);
  }

  void sum_energy(const Moment<Real>& moment) {
    energies_ = std::min(energies_ + 1, 2);
    double* parts = parts_.data() + ((energies_ - 1) * sum_parts());
    for_each(device_, "nbody energy", sum_parts(),
             SumEnergy<Real>{moment, static_cast<std::size_t>(count_), physics_.gravity, parts});
  }

  Device device_;
  int count_;
  Units units_;
  Storage<Real> storage_;
  Moment<Real> now_, next_;
  Kernel kernel_ = Kernel::kTuned;
  Physics physics_;  // in the inner units, as is all on the device
  std::unique_ptr<Tree<Real>> tree_;
  std::int64_t summed_ = 0;  // how many parts of next_'s force calculation are done
  std::int64_t steps_ = 0;
  bool has_accelerations_ = false;
  LaunchSizer sum_sizer_;
  LaunchSizer sample_sizer_;

  Buffer<Alarm> alarm_;
  Buffer<unsigned long long> contacts_;
  Buffer<Vec3f> trail_places_;
  Trail trail_;
  Buffer<Vec3d> force_samples_;
  Buffer<double> parts_;
  int energies_ = 0;  // not yet taken
  int steps_per_energy_ = 0;
  bool knows_present_energy_ = false;
};

}  // namespace

double cost_of_sum(int bodies, const Physics& physics) {
  constexpr double kWalkAtThetaOne = 2000;  // a body's
  const double all = bodies;
  return all * (physics.solver == Solver::kTree ? std::min(all, kWalkAtThetaOne / std::pow(physics.theta, 2.5)) : all);
}

std::unique_ptr<Simulation> Simulation::make(Device device, Precision precision, std::span<const Body> bodies) {
  if (precision == Precision::kFp64) return std::make_unique<SimulationIn<double>>(device, bodies);
  return std::make_unique<SimulationIn<float>>(device, bodies);
}

}  // namespace kernelscope::nbody
