#include "app/paint/points_picture.h"

#include "app/paint/splat.h"
#include "kernels/runtime/for_each.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {
namespace {

constexpr float kMinDiameter = 2;
/// Fewer points than this are left to OpenGL, which draws them in under a millisecond.
constexpr int kMinPointsForKernels = 1 << 17;
/// From this many points on, each is too faint for its shape to show, so a point of the smallest size lights only one
/// pixel.
constexpr int kMinPointsForOnePixel = 1 << 21;

/// The light of each pixel, before the bloom.
struct SharpLight {
  Vec4<unsigned>* from_points;
  Vec4<unsigned>* from_lines;   // null if there are none
  std::array<Vec3f, 4> colors;  // of one unit of each of the points' sums
  Size size;

  [[nodiscard]] KS_HOST_DEVICE Vec3f at(int x, int y) const {
    const std::ptrdiff_t index = (static_cast<std::ptrdiff_t>(y) * size.width) + x;
    const Vec4<unsigned> sums = from_points[index];
    const auto part = [&](int color, unsigned sum) { return colors[color] * static_cast<float>(sum); };
    const Vec3f light = part(0, sums.x) + part(1, sums.y) + part(2, sums.z) + part(3, sums.w);
    return from_lines == nullptr ? light : light + (from_lines[index].xyz().as<float>() / splat::kLineUnits);
  }
};

struct BloomLevel {
  Vec4f* pixels;
  Size size;

  [[nodiscard]] KS_HOST_DEVICE Vec3f at(int x, int y) const { return pixels[(y * size.width) + x].xyz(); }
};

/// As a texture is read with a linear filter. `x` and `y` are in its pixels, whose centers are at the halves.
template <typename Source>
KS_HOST_DEVICE Vec3f bilinear(const Source& source, float x, float y) {
  const float left = std::floor(x - 0.5F);
  const float top = std::floor(y - 0.5F);
  const auto at = [&](int right, int down) {
    return source.at(std::clamp(static_cast<int>(left) + right, 0, source.size.width - 1),
                     std::clamp(static_cast<int>(top) + down, 0, source.size.height - 1));
  };
  const float across = x - 0.5F - left;
  return mix(mix(at(0, 0), at(1, 0), across), mix(at(0, 1), at(1, 1), across), y - 0.5F - top);
}

/// The center of a pixel of one level, in the pixels of another.
KS_HOST_DEVICE inline float center_in(int other_side, int place, int side) {
  return (static_cast<float>(place) + 0.5F) * (static_cast<float>(other_side) / static_cast<float>(side));
}

/// Four bilinear taps: a 4x4 mean on the way down the bloom pyramid, and a tent that is added on the way up.
template <typename Source>
struct BlurLevel {
  Source from;
  BloomLevel to;
  float reach;
  bool adds;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [column, row] = position_of(index, to.size.width);
    const float x = center_in(from.size.width, column, to.size.width);
    const float y = center_in(from.size.height, row, to.size.height);
    const Vec3f sum = bilinear(from, x - reach, y - reach) + bilinear(from, x + reach, y - reach) +
                      bilinear(from, x - reach, y + reach) + bilinear(from, x + reach, y + reach);
    to.pixels[index] = with_w((sum / 4) + (adds ? to.pixels[index].xyz() : Vec3f{}), 0.0F);
  }
};

/// Adds the bloom and maps the sum to the screen, so that dense cores turn white without clipping.
struct ComposePixel {
  SharpLight sharp;
  BloomLevel bloom;
  float bloom_gain;
  ImageView<Rgba8> image;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    const Vec3f glow =
        bilinear(bloom, center_in(bloom.size.width, x, image.width), center_in(bloom.size.height, y, image.height));
    const Vec3f space{0.0002F, 0.0003F, 0.0011F};
    const Vec3f light = space + sharp.at(x, y) + (glow * bloom_gain);
    // The dither hides the bands of a dark gradient.
    const float turns =
        ((static_cast<float>(x) + 0.5F) * 0.7549F) + ((static_cast<float>(image.height - y) - 0.5F) * 0.5698F);
    const auto level = [&](float amount) {
      return static_cast<std::uint8_t>(
          std::fmin((255 * std::sqrt(amount / (1 + amount))) + (turns - std::floor(turns)) + 0.5F, 255.0F));
    };
    image.at(x, y) = {level(light.x), level(light.y), level(light.z), 255};
    sharp.from_points[index] = {};
    if (sharp.from_lines != nullptr) sharp.from_lines[index] = {};
  }
};

Size bloom_size(Size view, int level) {
  return {divide_up(view.width, kFirstBloomShrink << level), divide_up(view.height, kFirstBloomShrink << level)};
}

/// The fixed-point scale of a pixel's sums. It is the largest at which 32 bits do not overflow, even if all the points
/// fall in one pixel and are as near as possible.
float units_for(int count, PointLook look) {
  constexpr float kMaxPerPoint = 1 << 20;
  constexpr float kWhole = 1.05F;  // a point of one pixel has pi / 3 of its peak
  const float nearest = splat::kPointGain * look.brightness * splat::kMaxNearness * splat::kMaxNearness;
  const float mean = kWhole * std::clamp(nearest * splat::kMeanMagnitude, 1e-20F, splat::kBrightestPoint);
  return std::min((0x1p32F / static_cast<float>(count)) - 1, kMaxPerPoint) / mean;
}

std::array<Vec3f, 4> colors_of(Glow::Palette palette, float units) {
  const Vec3f ember = Vec3f{1.00F, 0.30F, 0.08F} / units;
  const Vec3f gold = Vec3f{1.00F, 0.72F, 0.40F} / units;
  const Vec3f ice = Vec3f{0.22F, 0.48F, 1.00F} / units;
  if (palette == Glow::Palette::kTwoTone) return {mix(ember, gold, 0.3F), ice};
  return {ember, gold, gold, ice};
}

}  // namespace

PointLook look_of_points(int count, int view_height, const Glow& glow) {
  // The look was set for this many points in a view of this height; others are scaled to match it.
  constexpr float kUsualCount = 32768;
  constexpr float kUsualHeight = 720;
  constexpr float kUsualDiameter = 3;
  constexpr float kMaxDiameter = 24;
  const float sparseness = kUsualCount / static_cast<float>(count);
  const float usual = kUsualDiameter * static_cast<float>(view_height) / kUsualHeight;
  // NVIDIA's OpenGL rounds a point's size to whole pixels. Rounding it here lets the brightness make up for that.
  const float diameter = std::clamp(std::round(usual * std::pow(sparseness, 0.2F)), kMinDiameter, kMaxDiameter);
  return {diameter, glow.brightness * std::pow(sparseness, 0.8F) * std::pow(usual / diameter, 2.0F)};
}

void PointsPicture::resize(Device device, Size view, bool has_lines) {
  const auto make_cleared = [&](Buffer<Vec4<unsigned>>& sums) {
    if (sums.size() >= view.area()) return;
    sums.grow_to(device, view.area());
    sums.fill_with_byte(0);
  };
  make_cleared(from_points_);
  if (has_lines) make_cleared(from_lines_);
  for (int level = 0; level < kBloomLevels; ++level) bloom_.at(level).grow_to(device, bloom_size(view, level).area());
  view_ = view;
}

void PointsPicture::paint_if_many(Canvas& canvas, const Camera& camera, Size view) {
  constexpr std::size_t kBytesInPixel = 64;  // with some to spare
  if (canvas.layer(LayerKind::kPoints).size.width < kMinPointsForKernels) return;
  if (view == view_ || view.area() * kBytesInPixel < free_bytes(canvas.storage().device())) paint(canvas, camera, view);
}

void PointsPicture::paint(Canvas& canvas, const Camera& camera, Size view) {
  const Device device = canvas.storage().device();
  const std::span<const Vec4f> points = canvas.written<Vec4f>(LayerKind::kPoints);
  const std::span<const LineSegment> lines = canvas.written<LineSegment>(LayerKind::kLines);
  const ImageView<Rgba8> image = canvas.picture_of_points(camera, view);
  resize(device, view, !lines.empty());

  const auto count = static_cast<int>(points.size());
  const Glow& glow = canvas.glow();
  const PointLook look = look_of_points(count, view.height, glow);
  const float units = units_for(count, look);
  const splat::Projection projection{camera.eye, camera.axes(),
                                     0.5F * static_cast<float>(view.height) / camera.half_height(),
                                     length(camera.eye - camera.target), view};
  for_each(
      device, "splat points", points.size(),
      splat::AddPoint{points.data(), from_points_.data(), projection, look, units, glow.palette == Glow::Palette::kHeat,
                      count >= kMinPointsForOnePixel && look.diameter == kMinDiameter});
  for_each(device, "splat lines", lines.size(), splat::AddLine{lines.data(), from_lines_.data(), projection});

  const SharpLight sharp{from_points_.data(), lines.empty() ? nullptr : from_lines_.data(),
                         colors_of(glow.palette, units), view};
  const auto level = [&](int index) { return BloomLevel{bloom_.at(index).data(), bloom_size(view, index)}; };
  const auto blur = [&]<typename Source>(const Source& from, const BloomLevel& to, bool adds) {
    for_each(device, "bloom", to.size.area(), BlurLevel<Source>{from, to, adds ? 0.6F : 1.0F, adds});
  };
  blur(sharp, level(0), false);
  for (int index = 1; index < kBloomLevels; ++index) blur(level(index - 1), level(index), false);
  for (int index = kBloomLevels - 1; index > 0; --index) blur(level(index), level(index - 1), true);
  for_each(device, "compose", view.area(), ComposePixel{sharp, level(0), glow.bloom / kBloomLevels, image});
}

}  // namespace kernelscope
