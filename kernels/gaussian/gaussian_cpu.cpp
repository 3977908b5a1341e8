// The CPU walks 16 lines side by side, so that their recursions fill its vectors. It gathers columns and rows alike
// into one narrow strip that stays in the cache.
#include <algorithm>
#include <vector>

#include "kernels/gaussian/recursion.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr int kLines = 16;
constexpr int kLanes = kLines * kChannels;

using Pixels = std::array<Rgba8, kLines>;
using Lanes = std::array<float, kLanes>;

/// The filter state of all SIMD lanes, as a structure of arrays.
class SpringLanes {
 public:
  SpringLanes(const Recursion& recursion, const std::uint8_t* border) {
    for (int lane = 0; lane < kLanes; ++lane) put(lane, recursion.at_rest(border[lane]));
  }

  /// Adds the springs to `sum` by `weights`, and then kicks them.
  float step(int lane, const Recursion& recursion, const Springs& weights, float sum, float sample) {
    Springs springs{{parts_[0][lane], parts_[1][lane]}, {parts_[2][lane], parts_[3][lane]}};
    sum = weighted(sum, weights, springs);
    recursion.kick(springs, sample);
    put(lane, springs);
    return sum;
  }

 private:
  void put(int lane, const Springs& springs) {
    for (int i = 0; i < kSprings; ++i) {
      parts_[i][lane] = springs.position[i];
      parts_[kSprings + i][lane] = springs.speed[i];
    }
  }

  std::array<Lanes, 4> parts_;
};

KS_WIDE_SIMD void filter_strip(Recursion recursion, int length, std::uint8_t* __restrict bytes,
                               Lanes* __restrict sums) {
  // In a flat area the speeds would die away into denormal numbers, on which a CPU is slow.
  const auto wobble = [](int i) { return i % 2 == 0 ? 1e-3F : -1e-3F; };
  const auto samples_at = [&](std::ptrdiff_t i) { return bytes + (i * kLanes); };
  Lanes offsets;
  for (int lane = 0; lane < kLanes; ++lane) offsets[lane] = recursion.offset_of(lane % kChannels);

  SpringLanes forwards(recursion, samples_at(0));
  for (int i = 0; i < length; ++i) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const float sample = samples_at(i)[lane] + wobble(i);
      sums[i][lane] =
          forwards.step(lane, recursion, recursion.behind, offsets[lane] + (recursion.own * sample), sample);
    }
  }
  SpringLanes back(recursion, samples_at(length - 1));
  for (int i = length - 1; i >= 0; --i) {
    for (int lane = 0; lane < kLanes; ++lane) {
      std::uint8_t& level = samples_at(i)[lane];
      level = rounded_level(back.step(lane, recursion, recursion.ahead, sums[i][lane], level + wobble(i)));
    }
  }
}

/// `position(line, i)` is where a line's sample lies in the images, which may be the same one.
template <typename Locate>
void filter_lines(ImageView<const Rgba8> in, ImageView<Rgba8> out, const Recursion& recursion, int lines, int length,
                  Locate position) {
#pragma omp parallel
  {
    std::vector<Pixels> strip(length);
    std::vector<Lanes> sums(length);
#pragma omp for
    for (int first = 0; first < lines; first += kLines) {
      const auto each_sample = [&](auto visit) {
        for (int i = 0; i < length; ++i) {
          for (int line = 0; line < std::min(kLines, lines - first); ++line)
            visit(strip[i][line], position(first + line, i));
        }
      };
      each_sample([in](Rgba8& sample, Position at) { sample = in.at(at.x, at.y); });
      filter_strip(recursion, length, reinterpret_cast<std::uint8_t*>(strip.data()), sums.data());
      each_sample([out](Rgba8 sample, Position at) { out.at(at.x, at.y) = sample; });
    }
  }
}

}  // namespace

void gaussian_on_cpu(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across) {
  const NamedLaunch named("gaussian");
  const auto [width, height] = job.in.size();
  filter_lines(job.in, job.out, down, width, height, [](int line, int i) { return Position{line, i}; });
  filter_lines(job.out.read_only(), job.out, across, height, width, [](int line, int i) { return Position{i, line}; });
}

}  // namespace kernelscope
