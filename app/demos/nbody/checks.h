#pragma once

#include "app/core/demo.h"
#include "kernels/nbody/half_view.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope::nbody {

inline constexpr std::array kSourceNames{"collision", "disc", "plummer", "shell", "random", "file"};
inline constexpr std::array kPrecisionNames{"fp32", "fp64"};

/// Chooses what the tree method's force error is divided by. kPlainRatio divides by the body's acceleration. That ratio
/// says little where the forces on a body nearly cancel, as inside a shell, so kAllowForCancellation divides by at
/// least 0.3 times the sum of their magnitudes.
enum class Strictness : std::uint8_t { kPlainRatio, kAllowForCancellation };

/// A direct sum must match to within rounding error, and a tree to within the error expected for its theta.
void check_forces(const Simulation& simulation, Kernel kernel, Precision precision, const Physics& physics,
                  Checks& checks, const std::string& name = "forces",
                  Strictness strictness = Strictness::kAllowForCancellation);
void check_points(const Simulation& simulation, const Look& look, const std::optional<HalfView>& half,
                  const std::vector<Vec4f>& points, Checks& checks);
/// Compares a few steps and some awkward systems with the reference, follows a two-body (Kepler) orbit, and checks that
/// momentum and energy are conserved.
void check_dynamics(Precision precision, Trials& trials);

/// Returns the value that lies `fraction` of the way through the sorted values; 0.5 gives the median.
double quantile(std::vector<double> values, double fraction);

void run_trials(Trials& trials);

}  // namespace kernelscope::nbody
