// The tuned path tracer. It uses persistent warps, and the wide BVH of wide_bvh.h. Only as many blocks are launched as
// the GPU can run at once, and a lane whose path has ended goes on to a new one. The warps take the paths' numbers from
// an atomic counter in global memory, and share nothing else.
//
// Paths differ widely in their number of bounces, and rays in their number of traversal steps. In the simple kernel a
// warp waits for its slowest ray, and then for its longest path. Here a path is always waiting for one of three things:
// to be started, to have its hit shaded, or to have a ray traced through the tree. The warp votes, and does whichever
// most lanes are waiting for. Each lane owns two paths, parked in shared memory, so it is more likely to have one that
// can take part. A lane traverses with one ray at a time, and keeps that ray's state in registers and its stack in
// local memory, even while the warp starts or shades other paths.
//
// Shading a hit makes up to two rays: a shadow ray towards a light, and the path's next ray. Starting and shading end
// by testing the new rays against the few shapes that are kept in a list outside the tree (listed_shapes.h), and
// against the box around the tree, so many rays never enter it.
//
// Each path writes its radiance to global memory, and a second kernel adds up each pixel's paths in order. So the
// picture does not depend on which lane traced what.
//
// The speed is limited by the lanes that are still idle, and by latency, since only 16 warps fit on a multiprocessor.
// The loop is also about as large as the instruction cache, so every instruction added to it costs time even when it is
// skipped.
#include <algorithm>

#include "kernels/raytracer/path_numbers.cuh"
#include "kernels/raytracer/warp_traversal.cuh"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/memory.h"

namespace kernelscope::raytracer {
namespace {

constexpr int kThreads = 128;
constexpr int kBlocksPerMultiprocessor = 4;
constexpr int kPathsInLane = 2;
/// A warp leaves the traversal loop when this many lanes have ended their rays, so that they can start others.
constexpr int kEnoughEnded = 12;
/// Extra votes for the tree, which is a short loop and so the kindest to the instruction cache.
constexpr int kTreeBonus = 2;

/// The work of one launch.
struct Paths {
  PathNumbers numbers;
  unsigned* next;    // the first number that no warp has taken
  Vec3f* radiances;  // one for each path
};

/// One value for each of a lane's paths, in shared memory. Its 16-byte pieces are interleaved with those of the block's
/// other threads, so that there are no bank conflicts, whichever path each lane chooses.
template <typename Value>
class Parked {
 public:
  __device__ static Value load(int path) {
    Padded padded;
#pragma unroll
    for (int i = 0; i < kPieces; ++i) reinterpret_cast<uint4*>(&padded)[i] = piece(path, i);
    return padded.value;
  }
  __device__ static void store(int path, const Value& value) {
    const Padded padded{value};
#pragma unroll
    for (int i = 0; i < kPieces; ++i) piece(path, i) = reinterpret_cast<const uint4*>(&padded)[i];
  }

 private:
  struct alignas(sizeof(uint4)) Padded {
    Value value;
  };
  static constexpr int kPieces = sizeof(Padded) / sizeof(uint4);

  __device__ static uint4& piece(int path, int i) {
    __shared__ uint4 memory[kPathsInLane][kPieces][kThreads];
    return memory[path][i][threadIdx.x];
  }
};

struct Task {
  Path path;
  unsigned number;
};

/// The path's two rays, as far as the tree is concerned.
struct Rays {
  Hit hit;  // the closest so far of the next ray
  Shadow shadow;
};

/// A set of a lane's paths, with a bit for each.
struct PathSet {
  unsigned bits = 0;

  [[nodiscard]] __device__ bool any() const { return bits != 0; }
  [[nodiscard]] __device__ bool has(int path) const { return ((bits >> path) & 1U) != 0; }
  [[nodiscard]] __device__ int first() const { return __ffs(static_cast<int>(bits)) - 1; }
  __device__ void set(int path, bool is_in) { bits = (bits & ~(1U << path)) | ((is_in ? 1U : 0U) << path); }
};

/// What one lane is doing. The whole warp calls each public method.
template <bool uses_images>
class Lane {
 public:
  __device__ Lane(const Pass& pass, const Paths& paths) : pass_(pass), paths_(paths) {}

  /// Does what most lanes are waiting for. Returns false when nothing is left.
  __device__ bool advance(WideTraversal::Stack& stack) {
    const unsigned in_tree = shadow_is_due_.bits | ray_is_due_.bits;
    const PathSet to_shade{has_hit_.bits & ~in_tree};
    const PathSet to_start{is_working_.bits & ~has_hit_.bits & ~in_tree};
    const int for_tree = count_lanes(in_tree != 0);
    const int for_shading = count_lanes(to_shade.any());
    const int for_starting = count_lanes(to_start.any());
    if (for_tree + for_shading + for_starting == 0) return false;
    if (for_tree > 0 && (for_tree + kTreeBonus > max(for_shading, for_starting) || for_shading + for_starting == 0)) {
      trace({in_tree}, for_tree, stack);
      return true;
    }
    const bool shades = for_shading >= for_starting;
    const int path = (shades ? to_shade : to_start).first();
    Task task = Parked<Task>::load(max(path, 0));
    const Pixel pixel = shades ? Pixel() : start(path, task);
    if (path < 0) return true;
    Rays rays;
    const Draws draws = task.path.draw();
    if (shades) {
      const Hit hit = Parked<Rays>::load(path).hit;
      goes_on_.set(path, task.path.scatter_at<uses_images>(pass_.scene, pass_.rules, hit, draws, rays.shadow));
    } else {
      task.path.leave_from(pass_.camera_ray(pixel, draws));
    }
    test_listed(path, task.path, rays);
    has_hit_.set(path, rays.hit.shape != kNoShape);
    Parked<Task>::store(path, task);
    Parked<Rays>::store(path, rays);
    return true;
  }

 private:
  /// Where there are no images, the alpha test is compiled away.
  struct Stops {
    AlphaTest alpha_test;

    __device__ bool operator()(const Shape& shape, const Sight& sight) const {
      return !uses_images || alpha_test(shape, sight);
    }
  };

  [[nodiscard]] __device__ const WideBvhView& tree() const { return pass_.scene.wide_bvh; }
  [[nodiscard]] __device__ Stops stops() const { return {{&pass_.scene}}; }

  /// Tests the shadow ray, and then the next ray, against the listed shapes and the box around the tree.
  __device__ void test_listed(int path, Path& own, Rays& rays) {
    bool is_shadow = rays.shadow.matters();
#pragma unroll 1
    for (int left = (is_shadow ? 1 : 0) + (goes_on_.has(path) ? 1 : 0); left > 0; --left, is_shadow = false) {
      const Ray ray = is_shadow ? Ray(rays.shadow.ray) : Ray(own.ray());
      const Hit hit = tree().listed.closest(ray, is_shadow ? rays.shadow.reach : kFar, NoCount(), stops());
      const bool is_due = tree().may_improve(ray, hit, is_shadow);
      if (is_shadow) {
        shadow_is_due_.set(path, is_due);
        if (!is_due && hit.shape == kNoShape) own.add_light(rays.shadow.light);
      } else {
        ray_is_due_.set(path, is_due);
        rays.hit = hit;
      }
    }
  }

  /// Ends a path that has hit nothing more, and starts another, whose pixel it returns. `path` is -1 in lanes that have
  /// none.
  __device__ Pixel start(int path, Task& task) {
    const unsigned number = run_.claim(__ballot_sync(kAllLanes, path >= 0), paths_.next, paths_.numbers.count());
    if (path < 0) return {};
    if (has_pixel_.has(path)) {
      if (goes_on_.has(path)) task.path.gather_sky<uses_images>(pass_.scene, pass_.rules);
      paths_.radiances[task.number] = task.path.radiance();
    }
    const auto [pixel, sample] = paths_.numbers.meaning_of(number, pass_);
    const bool has_pixel = number < paths_.numbers.count() && pass_.contains(pixel);
    is_working_.set(path, number < paths_.numbers.count());
    has_pixel_.set(path, has_pixel);
    goes_on_.set(path, has_pixel);
    task = {pass_.start_path(pixel, sample), number};
    return pixel;
  }

  /// Advances the rays that are in the tree, until enough of them have ended. A shadow ray goes before the next ray.
  __device__ void trace(PathSet waiting, int lanes, WideTraversal::Stack& stack) {
    if (traced_ < 0 && waiting.any()) {
      traced_ = waiting.first();
      const bool is_shadow = shadow_is_due_.has(traced_);
      const Rays rays = Parked<Rays>::load(traced_);
      traversal_ = WideTraversal(Sight(is_shadow ? rays.shadow.ray : Parked<Task>::load(traced_).path.ray()),
                                 is_shadow ? Hit{rays.shadow.reach, kNoShape} : rays.hit, is_shadow);
    }
    traverse_together(traversal_, tree(), stack, stops(), max(lanes - kEnoughEnded, 0));
    if (traced_ < 0 || !traversal_.has_ended()) return;
    Rays rays = Parked<Rays>::load(traced_);
    if (!traversal_.any_will_do()) {
      rays.hit = traversal_.hit();
      Parked<Rays>::store(traced_, rays);
      has_hit_.set(traced_, rays.hit.shape != kNoShape);
      ray_is_due_.set(traced_, false);
    } else if (traversal_.hit().shape == kNoShape) {
      Task task = Parked<Task>::load(traced_);
      task.path.add_light(rays.shadow.light);
      Parked<Task>::store(traced_, task);
    }
    shadow_is_due_.set(traced_, false);
    traced_ = -1;
  }

  const Pass& pass_;
  const Paths& paths_;
  PathRun run_;
  WideTraversal traversal_;
  int traced_ = -1;  // the path whose ray is in `traversal_`, or -1
  PathSet is_working_{(1U << kPathsInLane) - 1};
  PathSet has_pixel_;
  PathSet goes_on_;  // it has a next ray
  PathSet has_hit_;
  PathSet shadow_is_due_;  // its shadow ray has yet to be traced through the tree
  PathSet ray_is_due_;
};

template <bool uses_images>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    trace_kernel(const KS_GRID_CONSTANT Pass pass, const KS_GRID_CONSTANT Paths paths) {
  Lane<uses_images> lane(pass, paths);
  WideTraversal::Stack stack;
  while (lane.advance(stack)) {
  }
}

struct RecordPixel {
  Pass pass;
  unsigned first_job;
  const Vec3f* radiances;

  KS_HOST_DEVICE void operator()(std::size_t job) const {
    const Pixel pixel = pass.pixel_of(first_job + static_cast<unsigned>(job));
    if (!pass.contains(pixel)) return;
    Vec3f sum;
    for (int sample = 0; sample < pass.samples; ++sample) sum += radiances[(job * pass.samples) + sample];
    pass.record(pixel, sum);
  }
};

}  // namespace

void trace_tuned(Device device, const Pass& pass, unsigned* next_path, Buffer<Vec3f>& radiances) {
  const auto kernel = pass.scene.uses_images() ? trace_kernel<true> : trace_kernel<false>;
  const auto resident = static_cast<unsigned>(resident_blocks(device, kernel, kThreads));
  // A launch ends with most of the GPU waiting for a few long paths, so launches are large. But their scratch memory is
  // held to 200 MB, and to a small share of the card's.
  const std::size_t max_paths = std::min<std::size_t>(1 << 24, device.info().memory_bytes / 64 / sizeof(Vec3f));
  const unsigned jobs_in_launch = std::min(static_cast<unsigned>(max_paths) / pass.samples, pass.jobs());
  radiances.grow_to(device, std::size_t{jobs_in_launch} * pass.samples);
  for (unsigned first = 0; first < pass.jobs(); first += jobs_in_launch) {
    const unsigned jobs = std::min(jobs_in_launch, pass.jobs() - first);
    const Paths paths{PathNumbers(pass, first, jobs), next_path, radiances.data()};
    const unsigned blocks = std::min(resident, divide_up<unsigned>(paths.numbers.count(), kThreads * kPathsInLane));
    fill_bytes(device, next_path, 0, sizeof(*next_path));
    launch("trace", [&] { kernel<<<blocks, kThreads>>>(pass, paths); });
    for_each(device, "record paths", jobs, RecordPixel{pass, first, radiances.data()});
  }
}

}  // namespace kernelscope::raytracer
