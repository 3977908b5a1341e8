#include "kernels/isosurface/fields.h"

#include <cmath>

#include "kernels/isosurface/perlin.h"
#include "kernels/runtime/for_each.h"
#include "kernels/volume/shading.h"

namespace kernelscope::isosurface {
namespace {

constexpr int kColumnRun = 32;
constexpr double kCruisingHeight = 0.38;
constexpr double kScenicStart = 3.4;  // with the default seed, over a lake

template <typename Real>
KS_HOST_DEVICE Vec3<Real> tunnel_at(Real z) {
  const Real angle = static_cast<Real>(3.14159265358979) * z;
  return {static_cast<Real>(0.5) + (std::sin(angle) / 12), static_cast<Real>(0.25) + (std::sin(2 * angle) / 40), z};
}

/// Each thread fills a vertical run of samples, and computes the ground height, which is most of the terrain's work,
/// once for all of them. The simple kernel uses runs of one sample.
struct FillRun {
  Land land;
  Vec3i first;
  Vec3i extent;
  int run;
  float* values;

  /// With 2^octave features to a side. The shift keeps the octaves' zeros apart.
  [[nodiscard]] KS_HOST_DEVICE float noise(Vec3f place, int octave) const {
    const Vec3f shift = Vec3f{0.37F, 0.59F, 0.83F} * static_cast<float>(octave + 1);
    return perlin((place * static_cast<float>(1 << octave)) + shift, kLandPeriod << octave,
                  (land.seed * 0x632BE5ABU) + static_cast<std::uint32_t>(octave * 7919));
  }

  /// Ridges where the noise passes zero; each octave is rough only where the one before is high.
  [[nodiscard]] KS_HOST_DEVICE float ground_height(Vec3f place) const {
    place.y = 0;
    float sum = 0;
    float strength = 1;
    for (int octave = 1; octave <= land.octaves; ++octave) {
      const float value = noise(place, octave);
      const float ridge = clamp01(1.1F - (1.9F * std::sqrt((value * value) + 0.004F)));
      sum += strength * ridge * ridge;
      strength *= 0.2F + (0.29F * ridge);
    }
    const float upland = clamp01(0.45F + (1.3F * noise(place, 0)));
    return std::max(0.045F + (sum * (0.025F + (0.115F * upland))) + (0.01F * upland), float{kSeaLevel});
  }

  /// Noise in three dimensions makes crags and overhangs, and none on the sea.
  [[nodiscard]] KS_HOST_DEVICE float terrain(Vec3f place, float ground) const {
    constexpr int kCragOctave = 5;
    const float depth = ground - place.y;
    const float crags = 0.06F * (ground - kSeaLevel) * clamp01(2 - (std::abs(depth) / kIsoReach));
    return crags > 0 ? depth + (crags * noise(place, kCragOctave)) : depth;
  }

  [[nodiscard]] KS_HOST_DEVICE float caves(Vec3f place) const {
    constexpr float kTunnelRadius = 0.075F;
    float rough = 0;
    for (int octave = 1; octave < land.octaves; ++octave)
      rough += noise(place, octave + 2) / static_cast<float>(1 << octave);
    const float off_middle = (2 * place.y / kLandHeight) - 1;
    const float rock =
        (0.12F * (noise(place * Vec3f{1, 0.8F, 1}, 2) + rough)) + (0.3F * off_middle * off_middle) - 0.035F;
    return std::min(rock, length(place - tunnel_at(place.z)) - kTunnelRadius + (0.05F * rough));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Vec3i own = point_in({extent.x, divide_up(extent.y, run), extent.z}, index);
    const auto side = static_cast<float>(land.resolution);
    const int period = kLandPeriod * land.resolution;
    // Centered on the origin, where a flight starts and floats are finest.
    const auto wrapped = [&](int sample) {
      const int near_origin = ((((sample + (period / 2)) % period) + period) % period) - (period / 2);
      return static_cast<float>(near_origin) / side;
    };
    Vec3f place{wrapped(first.x + own.x), 0, wrapped(first.z + own.z)};
    const float ground = land.shape == Shape::kTerrain ? ground_height(place) : 0;
    for (int y = own.y * run; y < std::min((own.y + 1) * run, extent.y); ++y) {
      place.y = static_cast<float>(first.y + y) / side;
      float& value = values[index_in(extent, {own.x, y, own.z})];
      switch (land.shape) {
        case Shape::kTerrain: value = terrain(place, ground); break;
        case Shape::kCaves: value = caves(place); break;
        case Shape::kSphere: value = kSphereRadius - length(place - all_axes((side - 1) / (2 * side))); break;
      }
    }
  }
};

}  // namespace

void fill_field(Device device, Kernel kernel, const Land& land, Vec3i first, Vec3i extent, std::span<float> values) {
  const int run = kernel == Kernel::kTuned && land.shape == Shape::kTerrain ? kColumnRun : 1;
  for_each(device, "field", count_of({extent.x, divide_up(extent.y, run), extent.z}),
           FillRun{land, first, extent, run, values.data()});
}

Vec3d flight_path(Shape shape, double z) {
  return shape == Shape::kCaves ? tunnel_at(z) : Vec3d{0.5, kCruisingHeight, z - kScenicStart};
}

}  // namespace kernelscope::isosurface
