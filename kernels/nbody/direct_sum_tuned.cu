// Each pair is worked out once and serves both bodies, which takes 17 instructions where two one-sided sums take 26.
// A warp keeps a group of bodies in its registers, eight a lane, and meets 32 visitors at a time. The visitors go
// round the lanes, each carrying its own sum by shuffle. The meetings form a triangle, which is cut into equal runs,
// one for each warp. Arithmetic bounds it, and in fp32 the two register banks that feed the arithmetic.
//
// Sums meet in atomic additions, whose order varies, so runs differ in the last bits.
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
  /// Left out of inverse_cube(), and applied to the sums.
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

/// The mass comes first, which puts each coordinate in the other register bank from a host's.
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

/// A lane's part of the warp's group.
template <typename Real, bool WantsEnergy>
class RegisterTile {
 public:
  __device__ RegisterTile(const ForceJob<Real>& job, int first) : job_(job), first_(first) {
#pragma unroll
    for (int i = 0; i < kBodiesPerLane; ++i) bodies_[i] = job.bodies[first + (i * kWarpSize)];
  }

  /// `visitors[k]` is the one that this lane meets in round k. Returns the pull on `visitors[0]`.
  /// `own` is which of the hosts that one is, or negative if the visitors are another group's.
  __device__ Vec3<Real> interact(const SharedBody<Real>* tile, int own) {
    const Real energy_weight = own < 0 ? 2 : 1;  // for how many of its two bodies a pair's potential counts here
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

/// Group g meets the visitors of groups 0 to g, in kHeld parties each; the meetings are numbered in that order.
KS_HOST_DEVICE std::int64_t tile_pairs_before(std::int64_t group) { return group * (group + 1) / 2 * kBodiesPerLane; }

/// A block is one warp, so the compiler can see that the lanes never part, and puts no guards round the shuffles.
template <typename Real, bool WantsEnergy>
__global__ void __launch_bounds__(kWarpSize, Arithmetic<Real>::kWarpsPerMultiprocessor)
    direct_sum_kernel(ForceJob<Real> job, std::int64_t first_pair, std::int64_t tile_pairs) {
  // The party is stored twice over, so that a lane can read on from its own place without wrapping round.
  __shared__ SharedBody<Real> tile_twice[2 * kWarpSize];
  const int lane = static_cast<int>(threadIdx.x);
  SharedBody<Real>* tile = tile_twice + lane;
  const std::int64_t start = first_pair + (tile_pairs * blockIdx.x / gridDim.x);
  int left = static_cast<int>(first_pair + (tile_pairs * (blockIdx.x + 1) / gridDim.x) - start);

  int group = static_cast<int>((sqrt((8.0 * static_cast<double>(start) / kBodiesPerLane) + 1) - 1) / 2);
  int tile_index = static_cast<int>(start - tile_pairs_before(group));
  for (; left > 0; ++group, tile_index = 0) {
    RegisterTile<Real, WantsEnergy> registers(job, (group * kGroup) + lane);
    for (; left > 0 && tile_index < (group + 1) * kBodiesPerLane; --left, ++tile_index) {
      const int index = (tile_index * kWarpSize) + lane;
      const Vec4<Real> body = job.bodies[index];
      __syncwarp();
      tile[0] = tile[kWarpSize] = {body.w, body.x, body.y, body.z};
      __syncwarp();
      // Within a group every pair comes up twice, so only the hosts take their part.
      const bool is_own_group = tile_index >= group * kBodiesPerLane;
      const Vec3<Real> acceleration = registers.interact(tile, tile_index - (group * kBodiesPerLane));
      if (!is_own_group) add_atomically(job.accelerations[index], acceleration);
    }
    registers.store();
  }
}

}  // namespace

template <typename Real>
void add_accelerations_tuned(Device device, const ForceJob<Real>& job, Share share) {
  // Warps do not finish together, so long work goes in several waves, which leaves less of the GPU idle at the end.
  constexpr int kMaxWaves = 8;
  constexpr int kShortestRun = 32;  // meetings; each run also loads and stores its hosts
  const auto kernel = job.wants_energy ? direct_sum_kernel<Real, true> : direct_sum_kernel<Real, false>;
  const std::int64_t all = tile_pairs_before(divide_up(job.count, kGroup));
  const std::int64_t tile_pairs = share.end_of(all) - share.first_of(all);
  const int wave = Arithmetic<Real>::kWarpsPerMultiprocessor * device.info().multiprocessors;
  const auto waves = static_cast<int>(std::clamp<std::int64_t>(tile_pairs / wave / kShortestRun, 1, kMaxWaves));
  launch("direct sum", [&] { kernel<<<waves * wave, kWarpSize>>>(job, share.first_of(all), tile_pairs); });
}

template void add_accelerations_tuned(Device, const ForceJob<float>&, Share);
template void add_accelerations_tuned(Device, const ForceJob<double>&, Share);

}  // namespace kernelscope::nbody
