// An ensemble of independent initial value problems, which differ in one swept value.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/runtime/portable.h"

namespace kernelscope::ode {

enum class Model : std::uint8_t { kLorenz, kVanDerPol, kFitzHughNagumo, kCable };
inline constexpr std::array kModelNames{"lorenz", "van-der-pol", "fitzhugh-nagumo", "cable"};

enum class Solver : std::uint8_t { kEuler, kRk4, kBs23, kBackwardEuler };
enum class LinearSolver : std::uint8_t { kDense, kBanded };
enum class Precision : std::uint8_t { kFp32, kFp64 };

inline constexpr int kMaxComponents = 16;
inline constexpr double kMaxFixedSteps = 1e9;

struct Sweep {
  double low = 0;
  double high = 0;

  /// Both ends are included; a single model gets the low one.
  [[nodiscard]] KS_HOST_DEVICE double value(int model, int count) const {
    if (model == 0) return low;
    return model == count - 1 ? high : low + ((high - low) * model / (count - 1));
  }
  bool operator==(const Sweep&) const = default;
};

/// One direction of the phase space that is drawn.
struct Axis {
  static constexpr int kSweep = -1;

  int component = 0;
  double low = 0;
  double high = 1;
};

struct Description {
  std::string swept;
  std::vector<std::string> components{};
  std::vector<double> start;
  // The defaults.
  Sweep sweep;
  double duration = 1;
  double dt = 0.001;
  /// Across, up and towards the viewer. The bifurcation diagram shows the first.
  std::array<Axis, 3> axes;
  bool is_banded = false;
};

/// The axes suit a sweep up to `highest`.
Description describe(Model model, double highest = 0);

struct Problem {
  Model model = Model::kLorenz;
  Solver solver = Solver::kRk4;
  LinearSolver linear_solver = LinearSolver::kDense;
  Precision precision = Precision::kFp32;
  int count = 1;
  Sweep sweep{0, 21};
  double duration = 1;
  double dt = 0.001;          // the longest fixed step, or the first adaptive one
  double tolerance = 1e-5;    // of an adaptive step, both absolute and relative
  int max_steps = 1'000'000;  // adaptive ones, after which a model has stalled

  [[nodiscard]] bool is_adaptive() const { return solver == Solver::kBs23; }
  /// The fewest equal steps, of at most dt, that reach the duration. Throws InputError if they are too many.
  [[nodiscard]] std::int64_t fixed_steps() const;
  bool operator==(const Problem&) const = default;
};

}  // namespace kernelscope::ode
