// Painted from back to front. Places are in pixels and colors run from 0 to 1; the figures were chosen by eye.
#include "kernels/picture/landscape.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "kernels/picture/value_noise.h"
#include "kernels/runtime/vector.h"

namespace kernelscope {
namespace {

using Color = Vec3f;

constexpr int kShoreRow = 548;
constexpr float kShore = kShoreRow;
constexpr float kSunX = 585;
constexpr float kSunY = 352;
constexpr float kPi = std::numbers::pi_v<float>;

float ramp(float value, float from, float to) {
  const float fraction = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return fraction * fraction * (3 - (2 * fraction));
}

/// How much of a pixel a shape covers, from how far inside the shape it lies.
float coverage(float depth) { return std::clamp(depth + 0.5F, 0.0F, 1.0F); }

Color sky(float x, float y) {
  Color color = mix(Color{0.07F, 0.14F, 0.38F}, Color{0.50F, 0.36F, 0.62F}, ramp(y, -60, 240));
  color = mix(color, Color{1.00F, 0.56F, 0.42F}, ramp(y, 130, 360));
  color = mix(color, Color{1.00F, 0.80F, 0.46F}, ramp(y, 280, 450));
  const float from_sun = length(Vec3f{x - kSunX, y - kSunY, 0});
  color += Color{0.50F, 0.38F, 0.16F} * std::exp(-from_sun / 140);
  color = mix(color, Color{1.00F, 0.98F, 0.86F}, coverage((40 - from_sun) / 2));

  const float nearness = 420 / (kShore + 40 - y);  // clouds flatten towards the horizon
  const float density = fractal_noise((x - kSunX) * nearness / 260, nearness * 13, 6);
  const Color lit = mix(Color{0.96F, 0.58F, 0.58F}, Color{1.00F, 0.84F, 0.58F}, ramp(y, 40, 300));
  const Color cloud = mix(lit, Color{0.40F, 0.28F, 0.50F}, ramp(density, 0.58F, 0.78F));
  return mix(color, cloud, 0.85F * ramp(density, 0.50F, 0.66F) * ramp(y, 370, 230));
}

struct Ridge {
  float foot, height, span;
  float snow;  // how far down it reaches, as a fraction of the height
  Color rock, haze;
};

constexpr std::array kRidges{
    Ridge{470, 265, 300, 0.55F, {0.42F, 0.31F, 0.54F}, {0.93F, 0.60F, 0.54F}},
    Ridge{515, 175, 230, 0, {0.22F, 0.19F, 0.41F}, {0.66F, 0.42F, 0.53F}},
    Ridge{545, 95, 270, 0, {0.10F, 0.14F, 0.28F}, {0.33F, 0.27F, 0.44F}},
};

float crest_of(const Ridge& ridge, float x) {
  const float valley = 0.42F + (0.58F * ramp(std::abs(x - kSunX), 0, 400));
  const float peaks = 1 - std::abs((2 * value_noise(x / ridge.span * 1.7F, ridge.foot)) - 1);
  return ridge.foot -
         (ridge.height * valley * ((0.45F * peaks) + (0.62F * fractal_noise(x / ridge.span * 3, ridge.height, 6))));
}

Color slope_of(const Ridge& ridge, float x, float y) {
  const auto relief = [&](float at) { return fractal_noise((at + (0.45F * y)) / 46, (y / 70) + ridge.span, 5); };
  const float height = relief(x);
  const float sunward = (relief(x + 1) - height) * 46 * std::clamp((x - kSunX) / 60, -1.0F, 1.0F);
  const float light = ramp(sunward, -0.2F, 0.7F);
  const float altitude = (ridge.foot - y) / ridge.height;
  const Color snow = mix(Color{0.60F, 0.55F, 0.80F}, Color{1.00F, 0.80F, 0.72F}, light);
  const Color ground =
      mix(ridge.rock * (0.88F + (0.3F * light)), snow, ramp(altitude + ridge.snow + (0.6F * height), 1.36F, 1.41F));
  return mix(ground, ridge.haze, ramp(altitude, 0.55F, -0.1F));
}

/// How far inside the nearest pine of the shore a point lies.
float depth_in_pines(float x, float y) {
  constexpr float kSpacing = 11;
  float depth = y - (kShore - 5);
  const int nearest = static_cast<int>(x / kSpacing);
  for (int tree = nearest - 3; tree <= nearest + 3; ++tree) {
    const float trunk = (static_cast<float>(tree) + lattice_value(tree, 1)) * kSpacing;
    const float height =
        (12 + (120 * ramp(std::abs(trunk - kSunX), 130, 760))) * (0.45F + (0.55F * lattice_value(tree, 2)));
    const float below_tip = y - (kShore - height);
    const float bough = (below_tip / 7) - std::floor(below_tip / 7);
    depth = std::max(depth, (0.2F * below_tip * (0.6F + (0.5F * bough))) - std::abs(x - trunk) - 0.3F);
  }
  return depth;
}

struct Balloon {
  float x, y, radius;
  Color first, second;
};

constexpr std::array kBalloons{
    Balloon{470, 250, 19, {0.98F, 0.92F, 0.84F}, {0.78F, 0.18F, 0.50F}},
    Balloon{1130, 105, 30, {0.98F, 0.80F, 0.20F}, {0.20F, 0.62F, 0.36F}},
    Balloon{245, 150, 56, {0.06F, 0.62F, 0.70F}, {0.98F, 0.95F, 0.88F}},
    Balloon{850, 180, 104, {0.90F, 0.16F, 0.18F}, {1.00F, 0.78F, 0.20F}},
};

Color with_balloon(Color color, const Balloon& balloon, float x, float y) {
  // In radii from the center of the envelope, which is a sphere that tapers to a mouth.
  const float u = (x - balloon.x) / balloon.radius;
  const float v = (y - balloon.y) / balloon.radius;
  constexpr float kMouth = 1.36F;
  constexpr float kBasket = 1.58F;
  if (std::abs(u) > 1.1F || v < -1 || v > 2) return color;
  const auto paint = [&](Color with, float depth) { color = mix(color, with, coverage(depth * balloon.radius)); };

  const float rope = 0.004F - std::abs(std::abs(u) - 0.17F + (0.36F * (v - kMouth)));
  paint({0.16F, 0.10F, 0.12F}, std::min({rope, v - kMouth, kBasket - v}));
  const float weave = 1 + (0.2F * std::sin(u * 130) * std::sin(v * 130));
  paint(Color{0.40F, 0.23F, 0.14F} * weave, std::min(0.11F - std::abs(u), 0.08F - std::abs(v - kBasket - 0.08F)));

  const bool is_taper = v > 0.6F;
  const float half_width = is_taper ? 0.8F - (0.81F * (v - 0.6F)) : std::sqrt(1 - (v * v));
  const float across = std::clamp(u / std::max(half_width, 0.01F), -1.0F, 1.0F);
  const float gore = std::sin(7 * std::asin(across) + kPi / 2);
  const float chevron = std::abs(v - 0.18F - (0.07F * std::abs(gore)));
  Color cloth = mix(balloon.first, balloon.second, coverage(gore * balloon.radius * half_width / 8));
  cloth = mix(cloth, Color{0.10F, 0.16F, 0.44F}, coverage((0.11F - chevron) * balloon.radius));
  const float sunward = across * (balloon.x < kSunX ? 1.0F : -1.0F);
  const float light = (0.52F + (0.3F * sunward) + (0.3F * std::sqrt(1 - (across * across)))) *
                      (0.84F + (0.2F * std::sqrt(std::abs(gore))));
  const Color burner = Color{0.6F, 0.34F, 0.08F} * ramp(v, 0.7F, 1.5F);
  paint((cloth * light) + burner,
        is_taper ? std::min(0.78F * (half_width - std::abs(u)), kMouth - v) : 1 - std::sqrt((u * u) + (v * v)));
  return color;
}

void paint_column_above_shore(int column, std::vector<Color>& colors) {
  const auto x = static_cast<float>(column);
  std::array<float, kRidges.size()> crests{};
  std::ranges::transform(kRidges, crests.begin(), [x](const Ridge& ridge) { return crest_of(ridge, x); });
  for (int row = 0; row < kShoreRow; ++row) {
    const auto y = static_cast<float>(row);
    Color color = sky(x, y);
    for (std::size_t i = 0; i < kRidges.size(); ++i) {
      if (y > crests.at(i) - 1) color = mix(color, slope_of(kRidges.at(i), x, y), coverage(y - crests.at(i)));
    }
    if (y > kShore - 140) color = mix(color, Color{0.03F, 0.07F, 0.12F}, coverage(depth_in_pines(x, y)));
    for (const Balloon& balloon : kBalloons) color = with_balloon(color, balloon, x, y);
    colors[(row * kLandscapeSize.width) + column] = color;
  }
}

Color lake(float x, float y, const std::vector<Color>& above) {
  const float out = y - kShore;
  const float distance = 2600 / (out + 26);
  const float ripple = fractal_noise((x - kSunX) * distance / 900, distance * 3.2F, 3) - 0.5F;
  const int column = std::clamp(static_cast<int>(x + (ripple * (3 + (0.1F * out)))), 0, kLandscapeSize.width - 1);
  const int row = std::clamp(static_cast<int>(kShore - (1.12F * out) + (ripple * 0.34F * out)), 0, kShoreRow - 1);
  const Color water = mix(above[(row * kLandscapeSize.width) + column], Color{0.04F, 0.15F, 0.30F}, 0.2F + (out / 700));
  const float glitter =
      ramp(ripple, 0.02F, 0.2F) * ramp(std::abs(x - kSunX), 30 + (0.4F * out), 0) * ramp(out, 10, 120);
  return water + (Color{0.6F, 0.46F, 0.22F} * glitter);
}

std::vector<Rgba8> paint() {
  std::vector<Color> above(Size{kLandscapeSize.width, kShoreRow}.area());
#pragma omp parallel for
  for (int column = 0; column < kLandscapeSize.width; ++column) paint_column_above_shore(column, above);

  std::vector<Rgba8> pixels(kLandscapeSize.area());
#pragma omp parallel for schedule(dynamic, kLandscapeSize.width)
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto [x, y] = position_of(i, kLandscapeSize.width);
    const Color color = y < kShoreRow ? above[i] : lake(static_cast<float>(x), static_cast<float>(y), above);
    const auto level = [](float value) {
      return static_cast<std::uint8_t>(std::clamp((value * 255) + 0.5F, 0.0F, 255.0F));
    };
    pixels[i] = {level(color.x), level(color.y), level(color.z), 255};
  }
  return pixels;
}

}  // namespace

const std::vector<Rgba8>& landscape() {
  static const std::vector<Rgba8> pixels = paint();
  return pixels;
}

}  // namespace kernelscope
