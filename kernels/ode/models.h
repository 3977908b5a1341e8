// The systems y' = f(y, p), where p is the swept value. To add one, write such a struct, list it in with_model(), and
// give the reference its equations.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/ode/problem.h"
#include "kernels/runtime/portable.h"

namespace kernelscope::ode {

template <typename Model, typename Real>
using State = std::array<Real, Model::kSize>;

struct Lorenz {
  static constexpr int kSize = 3;
  /// No entry of the Jacobian is further than this from its diagonal.
  static constexpr int kBand = 2;
  static constexpr double kSigma = 10;
  static constexpr double kBeta = 8.0 / 3;

  static Description describe(double rho) {
    const double top = std::max(rho, 4.0);
    const double side = 2.3 * std::sqrt(kBeta * top);
    return {.swept = "rho",
            .components = {"x", "y", "z"},
            .start = {1, 0, 0},
            .sweep = {0, 21},
            .duration = 10,
            .axes = {{{0, -side, side}, {2, 0, 1.75 * top}, {1, -top - 8, top + 8}}}};
  }

  template <typename Real>
  KS_HOST_DEVICE static State<Lorenz, Real> slope(const State<Lorenz, Real>& state, Real rho) {
    const auto [x, y, z] = state;
    return {Real(kSigma) * (y - x), (x * (rho - z)) - y, (x * y) - (Real(kBeta) * z)};
  }

  template <typename Real>
  KS_HOST_DEVICE static Real jacobian(int row, int column, const State<Lorenz, Real>& state, Real rho) {
    const auto [x, y, z] = state;
    return std::array<Real, 9>{Real(-kSigma), Real(kSigma), 0, rho - z, -1, -x, y, x, Real(-kBeta)}[(3 * row) + column];
  }
};

/// An oscillator that is stiff where mu is large.
struct VanDerPol {
  static constexpr int kSize = 2;
  static constexpr int kBand = 1;

  static Description describe(double mu) {
    const double speed = 2.2 + (1.3 * std::abs(mu));
    return {.swept = "mu",
            .components = {"x", "v"},
            .start = {2, 0},
            .sweep = {0, 4},
            .duration = 24,
            .axes = {{{0, -2.2, 2.2}, {1, -speed, speed}, {Axis::kSweep}}}};
  }

  template <typename Real>
  KS_HOST_DEVICE static State<VanDerPol, Real> slope(const State<VanDerPol, Real>& state, Real mu) {
    const auto [x, v] = state;
    return {v, (mu * (1 - (x * x)) * v) - x};
  }

  template <typename Real>
  KS_HOST_DEVICE static Real jacobian(int row, int column, const State<VanDerPol, Real>& state, Real mu) {
    const auto [x, v] = state;
    return std::array<Real, 4>{0, 1, (-2 * mu * x * v) - 1, mu * (1 - (x * x))}[(2 * row) + column];
  }
};

/// A neuron that spikes for currents between about 0.33 and 1.42.
struct FitzHughNagumo {
  static constexpr int kSize = 2;
  static constexpr int kBand = 1;
  static constexpr double kOffset = 0.7;
  static constexpr double kDecay = 0.8;
  static constexpr double kRecovery = 0.08;

  static Description describe(double current) {
    return {.swept = "current",
            .components = {"v", "w"},
            .start = {-1.2, -0.625},
            .sweep = {0, 1.8},
            .duration = 300,
            .dt = 0.05,
            .axes = {{{0, -2.3, 2.5}, {1, -0.8, std::max(current, 0.0) + 0.9}, {Axis::kSweep}}}};
  }

  template <typename Real>
  KS_HOST_DEVICE static State<FitzHughNagumo, Real> slope(const State<FitzHughNagumo, Real>& state, Real current) {
    const auto [v, w] = state;
    return {(v * (1 - (Real(1.0 / 3) * v * v))) - w + current,
            Real(kRecovery) * (v + Real(kOffset) - (Real(kDecay) * w))};
  }

  template <typename Real>
  KS_HOST_DEVICE static Real jacobian(int row, int column, const State<FitzHughNagumo, Real>& state, Real /*current*/) {
    const Real v = state[0];
    return std::array<Real, 4>{1 - (v * v), -1, Real(kRecovery), Real(-kRecovery * kDecay)}[(2 * row) + column];
  }
};

/// A leaky cable of compartments, held at 1 before the first and sealed after the last. Strong coupling is stiff.
struct Cable {
  static constexpr int kSize = 16;
  static constexpr int kBand = 1;

  static Description describe(double /*coupling*/) {
    Description description{.swept = "coupling",
                            .start = std::vector<double>(kSize),
                            .sweep = {1, 300},
                            .duration = 2,
                            .axes = {{{kSize - 1, 0, 0.75}, {3, 0, 0.9}, {Axis::kSweep}}}};
    for (int i = 0; i < kSize; ++i) description.components.push_back(std::string("v").append(std::to_string(i + 1)));
    return description;
  }

  template <typename Real>
  KS_HOST_DEVICE static State<Cable, Real> slope(const State<Cable, Real>& v, Real coupling) {
    State<Cable, Real> slope;
    KS_UNROLL
    for (int i = 0; i < kSize; ++i) {
      const Real inflow = (i == 0 ? 1 : v[i - 1]) - v[i];
      const Real outflow = i == kSize - 1 ? 0 : v[i] - v[i + 1];
      slope[i] = (coupling * (inflow - outflow)) - v[i];
    }
    return slope;
  }

  template <typename Real>
  KS_HOST_DEVICE static Real jacobian(int row, int column, const State<Cable, Real>& /*v*/, Real coupling) {
    if (row == column) return -1 - (row == kSize - 1 ? coupling : 2 * coupling);
    return row == column + 1 || row == column - 1 ? coupling : 0;
  }
};

/// Calls `use` with the model's struct.
template <typename Use>
auto with_model(Model model, const Use& use) {
  switch (model) {
    case Model::kVanDerPol: return use(VanDerPol{});
    case Model::kFitzHughNagumo: return use(FitzHughNagumo{});
    case Model::kCable: return use(Cable{});
    default: return use(Lorenz{});
  }
}

}  // namespace kernelscope::ode
