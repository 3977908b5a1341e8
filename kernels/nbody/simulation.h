// Moves bodies by kick-drift-kick leapfrog. Each step is computed into a second buffer, which replaces the current
// state when it is complete. So a long step can be spread over frames while a valid state remains to show, check or
// convert.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "kernels/nbody/body.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/line_segment.h"

namespace kernelscope::nbody {

enum class Precision : std::uint8_t { kFp32, kFp64 };
enum class Coloring : std::uint8_t { kSpeed, kOrigin };

inline constexpr int kMaxBodies = 1 << 25;
/// A system of at most this many bodies can have trails, and its tuned direct sum takes many steps in one launch.
inline constexpr int kMaxInSmallSystem = 128;
inline constexpr int kTrailLength = 512;

/// How a state is drawn.
struct Look {
  Coloring coloring = Coloring::kSpeed;
  double middle_speed = 0.75;  // gets the middle of the palette
  double scale = 1;
  Vec3f shift;  // after the scale
};

/// The estimated cost of one full force calculation, in interactions. It is used to divide up the work.
double cost_of_sum(int bodies, const Physics& physics);

struct Progress {
  int steps = 0;            // that ended
  double interactions = 0;  // cost_of_sum() for a whole sum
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
  /// Takes up to `steps` steps, and stops partway if it uses up the budget of `interactions`. The first call, and the
  /// first after a change of gravity, softening, solver or kernel, begins by computing the current accelerations, even
  /// for 0 steps.
  virtual Progress advance(int steps, double interactions = std::numeric_limits<double>::infinity()) = 0;
  /// Positions, with w from 0 to 1 for the color. `points` are on the device.
  virtual void paint(const Look& look, std::span<Vec4f> points) const = 0;
  void paint(Coloring coloring, std::span<Vec4f> points) const { paint(Look{coloring}, points); }
  /// A small system's trails get a point every so many steps from now on; 0 means none.
  virtual void trail_every(int steps) = 0;
  /// kTrailLength `lines` for each body.
  virtual void paint_trails(const Look& look, std::span<LineSegment> lines) const = 0;
  /// The boxes of as many of the tree's cells as fit.
  virtual void paint_cells(const Look& look, std::span<LineSegment> lines) = 0;

  /// Waits, and throws if a state has not been finite, or two bodies have met with no softening. It names the body.
  virtual void require_sound() const = 0;

  [[nodiscard]] virtual std::vector<Body> bodies() const = 0;
  /// For G = 1. Empty until the first sum has ended.
  [[nodiscard]] virtual std::vector<Vec3d> accelerations() const = 0;

  /// An acceleration smaller than this, due to a very distant body, underflows to zero.
  [[nodiscard]] virtual double smallest_acceleration() const = 0;

  /// The total energy comes with the first sum and, at a small cost, with every `steps`-th step; 0 means no step.
  virtual void measure_energy_every(int steps) = 0;
  /// Measures it for the present state, unless a step is under way.
  virtual void measure_energy_now() = 0;
  /// The first and the last measurement since the previous call, if any.
  virtual std::vector<double> take_energies() = 0;

  /// Of the last sum, so far.
  [[nodiscard]] virtual double interactions_per_body() const = 0;
  /// |Δa| / |a| against the direct sum, for a seeded sample of the bodies. Empty until the first sum has ended.
  virtual std::vector<double> force_errors(int samples, std::uint64_t seed) = 0;
  /// `positions` are on the device, as are those that it is compared with.
  virtual void locate(std::span<Vec3d> positions) const = 0;
  virtual double rms_distance_from(std::span<const Vec3d> positions) = 0;
};

}  // namespace kernelscope::nbody
