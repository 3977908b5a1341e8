// Moves bodies by kick-drift-kick leapfrog. A step is built beside the present state and replaces it when done,
// so a long step can be spread over frames while the state stays whole, to show, check or convert.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "kernels/nbody/body.h"
#include "kernels/runtime/device.h"

namespace kernelscope::nbody {

enum class Precision : std::uint8_t { kFp32, kFp64 };
enum class Coloring : std::uint8_t { kSpeed, kOrigin };

struct Progress {
  int steps = 0;            // that ended
  double interactions = 0;  // N² for a whole sum
};

class Simulation {
 public:
  static std::unique_ptr<Simulation> make(Device device, Precision precision, std::span<const Body> bodies);

  Simulation() = default;
  virtual ~Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// A change abandons the step under way.
  virtual void configure(Kernel kernel, const Physics& physics) = 0;
  /// Takes up to `steps` steps, stopping part of the way if `interactions` run out. The first call, and the first
  /// after a change of gravity, softening or kernel, begins by summing the present pulls, even for 0 steps.
  virtual Progress advance(int steps, double interactions = std::numeric_limits<double>::infinity()) = 0;
  /// Positions, with w from 0 to 1 for the colour. `points` are on the device.
  virtual void paint(Coloring coloring, std::span<Vec4f> points) const = 0;

  [[nodiscard]] virtual std::vector<Body> bodies() const = 0;
  /// For G = 1. Empty until the first sum has ended.
  [[nodiscard]] virtual std::vector<Vec3d> accelerations() const = 0;

  /// The total energy comes with the first sum and, at a small cost, with every `steps`-th step; 0 means no step.
  virtual void measure_energy_every(int steps) = 0;
  /// Measures it for the present state, unless a step is under way.
  virtual void measure_energy_now() = 0;
  /// The first and the last measurement since the previous call, if any.
  virtual std::vector<double> take_energies() = 0;
};

}  // namespace kernelscope::nbody
