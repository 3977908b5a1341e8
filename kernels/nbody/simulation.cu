#include "kernels/nbody/simulation.h"

#include <numeric>
#include <utility>

#include "kernels/nbody/leapfrog.h"
#include "kernels/nbody/pulls.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

template <typename Real>
class SimulationIn final : public Simulation {
 public:
  SimulationIn(Device device, std::span<const Body> bodies)
      : device_(device),
        count_(bodies.size()),
        memory_(device, kArrays * padded_count()),
        now_(moment_at(0)),
        next_(moment_at(kArrays / 2)),
        energy_parts_(device, 2 * kEnergyParts) {
    memory_.fill_with_byte(0);
    upload(now_.bodies, bodies, &Body::position, &Body::mass);
    upload(now_.velocities, bodies, &Body::velocity, &Body::origin);
  }

  void configure(Kernel kernel, const Physics& physics) override {
    if (kernel == kernel_ && physics == physics_) return;
    if (kernel != kernel_ || physics.gravity != physics_.gravity || physics.softening != physics_.softening) {
      has_pulls_ = false;
    }
    kernel_ = kernel;
    physics_ = physics;
    summed_ = 0;
  }

  Progress advance(int steps, double interactions) override {
    Progress progress;
    while (!has_pulls_ || progress.steps < steps) {
      const bool is_step = has_pulls_;
      if (progress.interactions > 0 && progress.interactions >= interactions) break;
      progress.interactions += sum(interactions - progress.interactions, is_step);
      if (summed_ > 0) continue;
      std::swap(now_, next_);
      has_pulls_ = true;
      steps_ += is_step;
      progress.steps += is_step;
    }
    return progress;
  }

  void paint(Coloring coloring, std::span<Vec4f> points) const override {
    for_each(device_, "nbody paint", count_, PaintBody<Real>{now_, coloring, points.data()});
  }

  [[nodiscard]] std::vector<Body> bodies() const override {
    const std::vector<Vec4<Real>> places = download(now_.bodies);
    const std::vector<Vec4<Real>> velocities = download(now_.velocities);
    std::vector<Body> bodies(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      bodies[i] = {places[i].w, widened(places[i]), widened(velocities[i]), velocities[i].w};
    }
    return bodies;
  }

  [[nodiscard]] std::vector<Vec3d> accelerations() const override {
    std::vector<Vec3d> accelerations;
    if (has_pulls_) std::ranges::transform(download(now_.pulls), std::back_inserter(accelerations), widened);
    return accelerations;
  }

  void measure_energy_every(int steps) override { steps_per_energy_ = steps; }

  void measure_energy_now() override {
    if (summed_ > 0) return;
    while (!knows_present_energy_) sum(kMostPerLaunch, false);
  }

  std::vector<double> take_energies() override {
    if (energies_ == 0) return {};
    const std::vector<double> parts = energy_parts_.download();
    const auto middle = parts.begin() + kEnergyParts;
    std::vector<double> energies{std::accumulate(parts.begin(), middle, 0.0),
                                 std::accumulate(middle, parts.end(), 0.0)};
    energies.resize(std::exchange(energies_, 0));
    return energies;
  }

 private:
  static constexpr std::size_t kArrays = 6;
  static constexpr std::size_t kEnergyParts = SumEnergy<Real>::kParts;
  // In interactions. A desktop's GPU kills a launch of a few seconds, and may be 64 times slower in fp64.
  static constexpr double kMostPerLaunch = std::is_same_v<Real, float> ? 0x1p36 : 0x1p34;
  static constexpr double kFewestPerLaunch = 0x1p20;

  static Vec3d widened(Vec4<Real> vector) { return vector.xyz().template as<double>(); }

  [[nodiscard]] std::size_t padded_count() const { return round_up<std::size_t>(count_, kPadding); }

  Moment<Real> moment_at(std::size_t first_array) {
    Vec4<Real>* first = memory_.data() + (first_array * padded_count());
    return {first, first + padded_count(), first + (2 * padded_count())};
  }

  void upload(Vec4<Real>* to, std::span<const Body> bodies, Vec3d Body::* xyz, double Body::* w) {
    std::vector<Vec4<Real>> staged(count_);
    std::ranges::transform(bodies, staged.begin(), [&](const Body& body) {
      return with_w((body.*xyz).template as<Real>(), static_cast<Real>(body.*w));
    });
    copy_bytes(device_, to, staged.data(), count_ * sizeof(Vec4<Real>));
  }

  [[nodiscard]] std::vector<Vec4<Real>> download(const Vec4<Real>* from) const {
    std::vector<Vec4<Real>> values(count_);
    copy_bytes(device_, values.data(), from, count_ * sizeof(Vec4<Real>));
    return values;
  }

  /// Works on next_: the state a step on or, unless `is_step`, the present one again. Returns the interactions done.
  double sum(double wanted, bool is_step) {
    const double per_part = std::pow(static_cast<double>(count_), 2) / Share::kWhole;
    const double affordable = std::ceil(std::clamp(wanted, kFewestPerLaunch, kMostPerLaunch) / per_part);
    const std::int64_t parts = std::min(static_cast<std::int64_t>(affordable), Share::kWhole - summed_);
    const auto dt = static_cast<Real>(is_step ? physics_.dt : 0);
    const auto kick = static_cast<Real>(is_step ? physics_.gravity * physics_.dt / 2 : 0);
    const bool wants_energy = !is_step || (steps_per_energy_ > 0 && (steps_ + 1) % steps_per_energy_ == 0);
    if (summed_ == 0) for_each(device_, "nbody drift", count_, KickAndDrift<Real>{now_, next_, kick, dt});
    const PullJob<Real> job{next_.bodies, next_.pulls, static_cast<int>(count_),
                            squared_softening<Real>(physics_.softening), wants_energy};
    add_pulls(device_, kernel_, job, {summed_, summed_ + parts});
    summed_ = (summed_ + parts) % Share::kWhole;
    if (summed_ == 0) {
      if (is_step)
        for_each(device_, "nbody kick", count_, KickAndDamp<Real>{next_, kick, static_cast<Real>(physics_.damping)});
      if (wants_energy) sum_energy();
      knows_present_energy_ = wants_energy;
    }
    return per_part * static_cast<double>(parts);
  }

  void sum_energy() {
    energies_ = std::min(energies_ + 1, 2);
    double* energy = energy_parts_.data() + ((energies_ - 1) * kEnergyParts);
    for_each(device_, "nbody energy", kEnergyParts, SumEnergy<Real>{next_, count_, physics_.gravity, energy});
  }

  Device device_;
  std::size_t count_;
  Buffer<Vec4<Real>> memory_;
  Moment<Real> now_, next_;
  Kernel kernel_ = Kernel::kTuned;
  Physics physics_;
  std::int64_t summed_ = 0;  // parts of next_'s pulls
  std::int64_t steps_ = 0;
  bool has_pulls_ = false;

  Buffer<double> energy_parts_;
  int energies_ = 0;  // not yet taken
  int steps_per_energy_ = 0;
  bool knows_present_energy_ = false;
};

}  // namespace

std::unique_ptr<Simulation> Simulation::make(Device device, Precision precision, std::span<const Body> bodies) {
  if (precision == Precision::kFp64) return std::make_unique<SimulationIn<double>>(device, bodies);
  return std::make_unique<SimulationIn<float>>(device, bodies);
}

}  // namespace kernelscope::nbody
