// The tuned direct sum of gravity. The simple kernel evaluates each pair of bodies twice, once for each body, in 26
// instructions altogether. By Newton's third law one evaluation can serve both, and that takes 17.
//
// A block is one warp. It keeps a group of 256 bodies and their accelerations in registers, eight per lane (thread),
// and loads the other bodies into shared memory in tiles of 32. A tile takes 32 rounds. In each round, every lane pairs
// a different body of the tile with its own eight. The acceleration of that tile body is a running sum, which a warp
// shuffle moves down one lane after each round, to the lane that handles that body next. Since a pair is needed only
// once, the (group, tile) pairs form a triangle, which is divided equally among the warps.
//
// The kernel is compute-bound. In fp32 it is also limited by register bandwidth: the registers are divided into two
// banks, and an instruction waits if too many of its operands come from the same one.
//
// Partial sums are added atomically to global memory, in varying order, so the last bits differ between runs.
#include "kernels/nbody/direct_sum.h"
#include "kernels/runtime/warp.cuh"

namespace kernelscope::nbody {
namespace {

constexpr int kBodiesPerLane = 8;
constexpr int kGroup = kBodiesPerLane * kWarpSize;
static_assert(kPadding % kGroup == 0);

template <typename Real>
struct Arithmetic;

template <>
struct Arithmetic<float> {
  static constexpr int kWarpsPerMultiprocessor = 16;
  static constexpr int kUnrolledRounds = 2;
  static constexpr float kScale = 1;

  /// The root is one instruction; rsqrtf() adds three for denormal numbers, which the softening rules out.
  __device__ static float inverse_cube(float distance_squared) {
    float inverse = 0;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(distance_squared));
    return inverse * inverse * inverse;
  }
};

template <>
struct Arithmetic<double> {
  static constexpr int kWarpsPerMultiprocessor = 8;
  static constexpr int kUnrolledRounds = 4;
  /// inverse_cube() omits this factor to save a multiplication per pair. The finished sums are multiplied by it.
  static constexpr double kScale = 1.875;

  /// The hardware's estimate y has 20 good bits. With e = 1 - d² y², the cube is y³ (1 - e)^-1.5. Its series to e²
  /// gives all 53 bits, and is 1.875 ((e + 0.4)² + 28/75), which takes two instructions.
  __device__ static double inverse_cube(double distance_squared) {
    double estimate = 0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(distance_squared));
    const double square = estimate * estimate;
    const double shifted = 1.4 - (distance_squared * square);
    return square * estimate * ((shifted * shifted) + (28.0 / 75));
  }
};

/// The mass comes first so that each coordinate is loaded into a different register bank from the same coordinate of a
/// body in the RegisterTile. That avoids register bank conflicts when the two are subtracted.
template <typename Real>
struct alignas(16) SharedBody {
  Real mass;
  Real x, y, z;

  [[nodiscard]] __device__ Vec3<Real> position() const { return {x, y, z}; }
};

template <typename Real>
__device__ void add_atomically(Vec4<Real>& sum, Vec3<Real> acceleration) {
  atomicAdd(&sum.x, acceleration.x * Arithmetic<Real>::kScale);
  atomicAdd(&sum.y, acceleration.y * Arithmetic<Real>::kScale);
  atomicAdd(&sum.z, acceleration.z * Arithmetic<Real>::kScale);
}

/// The eight bodies of the warp's group that one lane keeps in registers.
template <typename Real, bool WantsEnergy>
class RegisterTile {
 public:
  __device__ RegisterTile(const ForceJob<Real>& job, int first) : job_(job), first_(first) {
#pragma unroll
    for (int i = 0; i < kBodiesPerLane; ++i) bodies_[i] = job.bodies[first + (i * kWarpSize)];
  }

  /// `tile[k]` is the body that this lane handles in round k. Returns the acceleration of `tile[0]` due to the whole
  /// group. `own` is the index of `tile[0]` among this lane's bodies, or negative if the tile is from another group.
  __device__ Vec3<Real> interact(const SharedBody<Real>* tile, int own) {
    const Real energy_weight = own < 0 ? 2 : 1;  // a pair from two groups occurs once, so it counts for both bodies
    const int next_lane = static_cast<int>(threadIdx.x + 1) % kWarpSize;
    Vec3<Real> carried;
#pragma unroll Arithmetic < Real> ::kUnrolledRounds
    for (int round = 0; round < kWarpSize; ++round) {
      const SharedBody<Real> other = tile[round];
#pragma unroll
      for (int i = 0; i < kBodiesPerLane; ++i) {
        const Vec3<Real> to = other.position() - bodies_[i].xyz();
        const Real distance_squared = fma(to.z, to.z, fma(to.y, to.y, fma(to.x, to.x, job_.softening_squared)));
        const Real cube = Arithmetic<Real>::inverse_cube(distance_squared);
        accelerations_[i] += to * (other.mass * cube);
        carried -= to * (bodies_[i].w * cube);
        if (WantsEnergy && (round > 0 || i != own))
          potentials_[i] += energy_weight * other.mass * cube * distance_squared;
      }
      // Each lane takes the sum from the lane above. After 32 rounds, every sum is back in the lane where it began.
      carried = {__shfl_sync(kAllLanes, carried.x, next_lane), __shfl_sync(kAllLanes, carried.y, next_lane),
                 __shfl_sync(kAllLanes, carried.z, next_lane)};
    }
    return carried;
  }

  __device__ void store() const {
#pragma unroll
    for (int i = 0; i < kBodiesPerLane; ++i) {
      Vec4<Real>& sum = job_.accelerations[first_ + (i * kWarpSize)];
      add_atomically(sum, accelerations_[i]);
      if (WantsEnergy) atomicAdd(&sum.w, potentials_[i] * Arithmetic<Real>::kScale);
    }
  }

 private:
  ForceJob<Real> job_;
  int first_;
  Vec4<Real> bodies_[kBodiesPerLane];
  Vec3<Real> accelerations_[kBodiesPerLane] = {};
  Real potentials_[kBodiesPerLane] = {};
};

/// Group g is paired with every tile of groups 0 to g, and a group has kBodiesPerLane tiles. The pairs are numbered in
/// that order.
KS_HOST_DEVICE std::int64_t tile_pairs_before(std::int64_t group) { return group * (group + 1) / 2 * kBodiesPerLane; }

/// A block is one warp, so the compiler can see that the lanes never diverge, and adds no synchronization to shuffles.
template <typename Real, bool WantsEnergy>
__global__ void __launch_bounds__(kWarpSize, Arithmetic<Real>::kWarpsPerMultiprocessor)
    direct_sum_kernel(ForceJob<Real> job, std::int64_t first_pair, std::int64_t tile_pairs) {
  // The tile is stored twice in a row, so that a lane can read 32 bodies from its own index without wrapping around.
  __shared__ SharedBody<Real> tile_twice[2 * kWarpSize];
  const int lane = static_cast<int>(threadIdx.x);
  SharedBody<Real>* tile = tile_twice + lane;
  const std::int64_t start = first_pair + (tile_pairs * blockIdx.x / gridDim.x);
  int left = static_cast<int>(first_pair + (tile_pairs * (blockIdx.x + 1) / gridDim.x) - start);

  // This inverts tile_pairs_before() with the quadratic formula, to find the group where this warp's work starts.
  int group = static_cast<int>((sqrt((8.0 * static_cast<double>(start) / kBodiesPerLane) + 1) - 1) / 2);
  int tile_index = static_cast<int>(start - tile_pairs_before(group));
  for (; left > 0; ++group, tile_index = 0) {
    RegisterTile<Real, WantsEnergy> registers(job, (group * kGroup) + lane);
    for (; left > 0 && tile_index < (group + 1) * kBodiesPerLane; --left, ++tile_index) {
      const int index = (tile_index * kWarpSize) + lane;
      const Vec4<Real> body = job.bodies[index];
      // The first barrier waits until every lane has read the old tile, and the second until the new one is written.
      __syncwarp();
      tile[0] = tile[kWarpSize] = {body.w, body.x, body.y, body.z};
      __syncwarp();
      // Within a group every pair occurs twice, so only the bodies in registers accumulate its acceleration.
      const bool is_own_group = tile_index >= group * kBodiesPerLane;
      const Vec3<Real> acceleration = registers.interact(tile, tile_index - (group * kBodiesPerLane));
      if (!is_own_group) add_atomically(job.accelerations[index], acceleration);
    }
    registers.store();
  }
}

}  // namespace

template <typename Real>
void add_accelerations_tuned(Device device, const ForceJob<Real>& job, PairRange range) {
  // A wave is as many warps as the GPU is meant to run at once. Warps do not finish together, so a large sum is divided
  // into several waves of shorter jobs, which leaves less of the GPU idle at the end.
  constexpr int kMaxWaves = 8;
  constexpr int kMinRunLength = 32;  // tiles per warp, to repay the cost of loading and storing its group
  const auto kernel = job.wants_energy ? direct_sum_kernel<Real, true> : direct_sum_kernel<Real, false>;
  const std::int64_t all = tile_pairs_before(divide_up(job.count, kGroup));
  const std::int64_t tile_pairs = range.end_of(all) - range.first_of(all);
  const int wave = Arithmetic<Real>::kWarpsPerMultiprocessor * device.info().multiprocessors;
  const auto waves = static_cast<int>(std::clamp<std::int64_t>(tile_pairs / wave / kMinRunLength, 1, kMaxWaves));
  launch("direct sum", [&] { kernel<<<waves * wave, kWarpSize>>>(job, range.first_of(all), tile_pairs); });
}

template void add_accelerations_tuned(Device, const ForceJob<float>&, PairRange);
template void add_accelerations_tuned(Device, const ForceJob<double>&, PairRange);

}  // namespace kernelscope::nbody
