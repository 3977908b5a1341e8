// The tuned kernels' ideas on the CPU. A thread takes a small block of the image, split into planes of red, green and
// blue that stay in its cache, and applies one tap at a time to the whole block in loops that vectorise.
#include "kernels/denoise/denoise_math.h"
#include "kernels/filter/cpu_power.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

constexpr int kColumns = 64;
constexpr int kRows = 16;
constexpr int kMargin = 2 * kReach;

template <typename T, int Margin = 0>
class Plane {
 public:
  T& operator()(int x, int y) { return values_[y + Margin][x + Margin]; }
  T operator()(int x, int y) const { return values_[y + Margin][x + Margin]; }

 private:
  // Rows are a whole number of vectors, and one spare, so that loops need no remainder.
  std::array<std::array<T, kColumns + (Margin > 0 ? 16 : 0)>, kRows + (2 * Margin)> values_{};
};

template <typename Pixel>
class Block {
 public:
  Block(const FilterJob<Pixel>& job, const WeightingOf<Pixel>& weighting, Position corner)
      : job_(job), weighting_(weighting), corner_(corner), rows_(std::min(kRows, job.end_row - corner.y)) {
    for (int y = -kMargin; y < rows_ + kMargin; ++y) {
      for (int x = -kMargin; x < kColumns + kMargin; ++x) {
        const Pixel pixel = job.in.clamped(corner.x + x, corner.y + y);
        const Vec3f color = color_of(pixel);
        if constexpr (kIsGeneral) alpha_(x, y) = weight_of(pixel);
        red_(x, y) = color.x;
        green_(x, y) = color.y;
        blue_(x, y) = color.z;
      }
    }
  }

  void add_tap(int dx, int dy) {
    switch (weighting_.method) {
      case Denoising::Method::kKnn: add_weighted(dx, dy, [&](int x, int y) { return distance(x, y, dx, dy); }); break;
      case Denoising::Method::kNlm: add_by_patches(dx, dy); break;
      case Denoising::Method::kNlmFast: add_by_tiles(dx, dy); break;
    }
  }

  void store() const {
    for (int y = 0; y < rows_; ++y) {
      const Pixel* in = &job_.in.at(corner_.x, corner_.y + y);
      Pixel* out = &job_.out.at(corner_.x, corner_.y + y);
      for (int x = 0; x < std::min(kColumns, job_.in.width - corner_.x); ++x) {
        const Vec3f sum{red_sum_(x, y), green_sum_(x, y), blue_sum_(x, y)};
        out[x] = weighting_.result(in[x], sum / total_(x, y), similar_taps_(x, y));
      }
    }
  }

 private:
  static constexpr bool kIsGeneral = std::is_same_v<Pixel, Rgba16>;
  /// A type that represents a distance exactly, and also the sum of the distances over a patch.
  using Exact = std::conditional_t<kIsGeneral, double, float>;
  using Distance = WeightingOf<Pixel>::Distance;

  [[nodiscard]] Vec3f color(int x, int y) const { return {red_(x, y), green_(x, y), blue_(x, y)}; }

  [[nodiscard]] Exact distance(int x, int y, int dx, int dy) const {
    Vec3f apart = color(x, y) - color(x + dx, y + dy);
    if constexpr (kIsGeneral) apart = apart * (alpha_(x, y) * alpha_(x + dx, y + dy) > 0 ? 1.0F : 0.0F);
    const Vec3<Exact> difference = apart.as<Exact>();
    return dot(difference, difference);
  }

  void add(int x, int y, int dx, int dy, float weight, bool is_similar) {
    const Vec3f neighbour = color(x + dx, y + dy);
    if constexpr (kIsGeneral) weight *= alpha_(x + dx, y + dy);
    red_sum_(x, y) += weight * neighbour.x;
    green_sum_(x, y) += weight * neighbour.y;
    blue_sum_(x, y) += weight * neighbour.z;
    total_(x, y) += weight;
    similar_taps_(x, y) += is_similar;
  }

  template <typename DistanceAt>
  void add_weighted(int dx, int dy, DistanceAt distance_at) {
    const float nearness = weighting_.nearness[tap_at(dx, dy)];
    const auto cutoff = static_cast<Exact>(weighting_.cutoffs[tap_at(dx, dy)]);
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < kColumns; ++x) {
        const Exact found = distance_at(x, y);
        add(x, y, dx, dy, vector_power_of_two((static_cast<float>(found) * weighting_.per_distance) + nearness),
            found < cutoff);
      }
    }
  }

  /// Neighbouring patches overlap, so their distances are a box sum over one image of differences.
  void add_by_patches(int dx, int dy) {
    constexpr int kEnd = kColumns + 8 - kReach;
    for (int y = -kReach; y < rows_ + kReach; ++y) {
      for (int x = -kReach; x < kEnd; ++x) differences_(x, y) = distance(x, y, dx, dy);
    }
    for (int y = 0; y < rows_; ++y) {
      for (int x = -kReach; x < kEnd; ++x) {
        Exact sum = differences_(x, y - kReach);
        for (int j = 1 - kReach; j <= kReach; ++j) sum += differences_(x, y + j);
        columns_(x, y) = sum;
      }
    }
    add_weighted(dx, dy, [&](int x, int y) {
      Exact sum = columns_(x - kReach, y);
      for (int i = 1 - kReach; i <= kReach; ++i) sum += columns_(x + i, y);
      return sum;
    });
  }

  void add_by_tiles(int dx, int dy) {
    const int tap = tap_at(dx, dy);
    for (int top = 0; top < rows_; top += kTileSide) {
      for (int left = 0; left < std::min(kColumns, job_.in.width - corner_.x); left += kTileSide) {
        const Distance found = patch_distance(tile_leader(corner_.x + left, job_.in.width) - corner_.x,
                                              tile_leader(corner_.y + top, job_.in.height) - corner_.y, dx, dy);
        const float weight = vector_power_of_two(weighting_.exponent(tap, found));
        const bool is_similar = found < weighting_.cutoffs[tap];
        for (int y = top; y < top + kTileSide; ++y) {
#pragma omp simd
          for (int x = left; x < left + kTileSide; ++x) add(x, y, dx, dy, weight, is_similar);
        }
      }
    }
  }

  [[nodiscard]] Distance patch_distance(int x, int y, int dx, int dy) const {
    std::array<Exact, kWindowSide + 1> columns{};  // the spare one fills a vector
    for (int j = -kReach; j <= kReach; ++j) {
#pragma omp simd
      for (int i = 0; i <= kWindowSide; ++i) columns[i] += distance(x + i - kReach, y + j, dx, dy);
    }
    Exact sum = 0;
    for (int i = 0; i < kWindowSide; ++i) sum += columns[i];
    return static_cast<Distance>(sum);
  }

  FilterJob<Pixel> job_;
  WeightingOf<Pixel> weighting_;
  Position corner_;
  int rows_;
  Plane<float, kMargin> red_, green_, blue_, alpha_;
  Plane<Exact, kReach> differences_, columns_;
  Plane<float> red_sum_, green_sum_, blue_sum_, total_;
  Plane<int> similar_taps_;
};

template <typename Pixel>
KS_WIDE_SIMD void denoise_block(const FilterJob<Pixel>& job, const WeightingOf<Pixel>& weighting, Position corner) {
  Block block(job, weighting, corner);
  for (int dy = -kReach; dy <= kReach; ++dy) {
    for (int dx = -kReach; dx <= kReach; ++dx) block.add_tap(dx, dy);
  }
  block.store();
}

}  // namespace

template <typename Pixel>
void denoise_on_cpu(const FilterJob<Pixel>& job, const WeightingOf<Pixel>& weighting) {
  const NamedLaunch named("denoise");
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int y = job.first_row; y < job.end_row; y += kRows) {
    for (int x = 0; x < job.in.width; x += kColumns) denoise_block(job, weighting, {x, y});
  }
}

template void denoise_on_cpu(const FilterJob<Rgba8>&, const WeightingOf<Rgba8>&);
template void denoise_on_cpu(const FilterJob<Rgba16>&, const WeightingOf<Rgba16>&);

}  // namespace kernelscope
