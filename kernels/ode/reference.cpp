#include "kernels/ode/reference.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace kernelscope::ode {
namespace {

constexpr int kCompartments = 16;

template <typename T>
using Vector = std::array<T, kMaxComponents>;

struct System {
  Model model;
  double p;
  int size;

  template <typename T>
  [[nodiscard]] Vector<T> slope(const Vector<T>& y) const {
    Vector<T> f{};
    switch (model) {
      case Model::kLorenz: return {10.0 * (y[1] - y[0]), p * y[0] - y[1] - y[0] * y[2], y[0] * y[1] - 8.0 * y[2] / 3.0};
      case Model::kVanDerPol: return {y[1], p * (y[1] - y[0] * y[0] * y[1]) - y[0]};
      case Model::kFitzHughNagumo:
        return {y[0] - y[0] * y[0] * y[0] / 3.0 - y[1] + p, 0.08 * (y[0] + 0.7 - 0.8 * y[1])};
      case Model::kCable:
        for (int i = 0; i < size; ++i)
          f[i] = p * ((i > 0 ? y[i - 1] : 1.0) - 2.0 * y[i] + y[std::min(i + 1, size - 1)]) - y[i];
    }
    return f;
  }

  [[nodiscard]] Vector<double> along(Vector<double> y, double h, const Vector<double>& direction) const {
    for (int i = 0; i < size; ++i) y[i] += h * direction[i];
    return y;
  }

  [[nodiscard]] Vector<double> rk4(const Vector<double>& y, double h) const {
    Vector<double> next = y;
    Vector<double> k{};
    for (const auto [reach, weight] : {std::array{0.0, 1.0}, {0.5, 2.0}, {0.5, 2.0}, {1.0, 1.0}}) {
      k = slope(along(y, reach * h, k));
      next = along(next, weight * h / 6, k);
    }
    return next;
  }

  /// The Jacobian comes from a tiny imaginary step, and Givens rotations solve the system.
  [[nodiscard]] Vector<double> backward_euler(const Vector<double>& y, double h) const {
    constexpr double kTiny = 1e-100;
    std::array<std::array<double, kMaxComponents + 1>, kMaxComponents> rows;
    for (int j = 0; j < size; ++j) {
      Vector<std::complex<double>> nudged;
      std::ranges::copy(y, nudged.begin());
      nudged[j].imag(kTiny);
      const auto f = slope(nudged);
      for (int i = 0; i < size; ++i) rows[i][j] = (i == j) - (h * f[i].imag() / kTiny);
      rows[j][size] = f[j].real();
    }
    for (int j = 0; j < size; ++j) {
      for (int i = j + 1; i < size; ++i) {
        if (rows[i][j] == 0) continue;
        const double radius = std::hypot(rows[j][j], rows[i][j]);
        const double cosine = rows[j][j] / radius;
        const double sine = rows[i][j] / radius;
        for (int k = j; k <= size; ++k) {
          const double upper = rows[j][k];
          rows[j][k] = (cosine * upper) + (sine * rows[i][k]);
          rows[i][k] = (cosine * rows[i][k]) - (sine * upper);
        }
      }
    }
    Vector<double> change{};
    for (int i = size - 1; i >= 0; --i) {
      for (int k = i + 1; k < size; ++k) rows[i][size] -= rows[i][k] * change[k];
      change[i] = rows[i][size] / rows[i][i];
    }
    return along(y, h, change);
  }

  [[nodiscard]] Vector<double> fixed_step(Solver solver, const Vector<double>& y, double h) const {
    if (solver == Solver::kEuler) return along(y, h, slope(y));
    return solver == Solver::kRk4 ? rk4(y, h) : backward_euler(y, h);
  }

  /// Bogacki and Shampine's two answers, the better first.
  [[nodiscard]] std::array<Vector<double>, 2> bs23(const Vector<double>& y, double h) const {
    const Vector<double> k1 = slope(y);
    const Vector<double> k2 = slope(along(y, h / 2, k1));
    const Vector<double> k3 = slope(along(y, 3 * h / 4, k2));
    const Vector<double> third = along(along(along(y, 2 * h / 9, k1), h / 3, k2), 4 * h / 9, k3);
    return {third, along(along(along(along(y, 7 * h / 24, k1), h / 4, k2), h / 3, k3), h / 8, slope(third))};
  }

  /// Halves `h` until two answers agree, takes the better, and returns the step.
  double adaptive_step(Solver solver, Vector<double>& y, double h, double tolerance, double& budget) const {
    for (; (budget -= 3) > 0; h /= 2) {
      const auto [better, worse] =
          solver == Solver::kBs23 ? bs23(y, h) : std::array{rk4(rk4(y, h / 2), h / 2), rk4(y, h)};
      bool agrees = true;
      for (int i = 0; i < size; ++i)
        agrees = agrees && std::abs(better[i] - worse[i]) <= tolerance * (1 + std::abs(y[i]));
      if (!agrees) continue;
      y = better;
      break;
    }
    return h;
  }

  void disturb(Vector<double>& y, Jolt jolt) const {
    for (int i = 0; i < size; ++i) y[i] *= 1 + (jolt.alternates && i % 2 == 1 ? -jolt.size : jolt.size);
  }
};

}  // namespace

std::optional<std::vector<double>> reference_state(const Problem& problem, double swept, double time, Jolt jolt,
                                                   double& budget) {
  constexpr double kGrowth = 1.1;
  const std::vector<double> start = describe(problem.model).start;
  const System system{problem.model, swept, static_cast<int>(start.size())};
  Vector<double> y{};
  std::ranges::copy(start, y.begin());
  if (problem.is_adaptive()) {
    const bool is_exact = jolt.size == 0;
    const Solver solver = is_exact ? Solver::kRk4 : Solver::kBs23;
    const double tolerance =
        is_exact ? std::max(problem.tolerance / 1000, 1e-15) : problem.tolerance * (jolt.alternates ? 4 : 1);
    double h = problem.dt;
    double left = time;
    while (left > 0 && budget > 0) {
      h = system.adaptive_step(solver, y, std::min(kGrowth * h, left), tolerance, budget);
      left -= h;
      system.disturb(y, jolt);
    }
  } else if (time > 0) {
    const double h = problem.duration / static_cast<double>(problem.fixed_steps());
    const double steps = std::round(time / h);
    budget -= steps * (problem.solver == Solver::kBackwardEuler ? system.size : 1);
    for (std::int64_t step = 0; budget > 0 && step < static_cast<std::int64_t>(steps); ++step) {
      y = system.fixed_step(problem.solver, y, h);
      system.disturb(y, jolt);
    }
  }
  return budget > 0 ? std::optional(std::vector<double>(y.begin(), y.begin() + system.size)) : std::nullopt;
}

std::vector<double> cable_at(double coupling, double time) {
  constexpr int kPeriod = (2 * kCompartments) + 1;
  std::vector<double> v(kCompartments);
  for (int mode = 0; mode < kCompartments; ++mode) {
    const double angle = ((2 * mode) + 1) * std::numbers::pi / kPeriod;
    const double decay = 1 + (2 * coupling * (1 - std::cos(angle)));
    const double amplitude = 4 * coupling * std::sin(angle) / kPeriod * -std::expm1(-decay * time) / decay;
    for (int i = 0; i < kCompartments; ++i) v[i] += amplitude * std::sin((i + 1) * angle);
  }
  return v;
}

}  // namespace kernelscope::ode
