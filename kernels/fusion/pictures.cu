#include "kernels/fusion/pictures.h"

#include "kernels/runtime/for_each.h"
#include "kernels/volume/shading.h"

namespace kernelscope::fusion {
namespace {

/// A color scale from warm at 0 to cold at 1.
KS_HOST_DEVICE Vec3f heat(float fraction) {
  return ramp(fraction, {1.0F, 0.9F, 0.55F}, {0.95F, 0.3F, 0.05F}, {0.42F, 0.03F, 0.22F}, {0.03F, 0.05F, 0.35F},
              {0.004F, 0.03F, 0.07F});
}

KS_HOST_DEVICE Vec3f depth_color(float depth, float typical) {
  return heat(0.45F + (0.6F * std::log2(depth / typical)));
}

struct ShadeCastPixel {
  CastView cast;
  Style style;
  ImageView<Rgba8> image;

  [[nodiscard]] KS_HOST_DEVICE Vec3f point_at(int x, int y) const {
    return cast.camera.through(x, y) * cast.hit(x, y).depth;
  }

  /// The tangent is taken towards the neighbour whose depth is more similar, so that it does not cross a silhouette.
  [[nodiscard]] KS_HOST_DEVICE Vec3f tangent(int x, int y, Position step) const {
    const Vec3f here = point_at(x, y);
    const Vec3f behind = x >= step.x && y >= step.y ? point_at(x - step.x, y - step.y) : Vec3f();
    const Vec3f ahead =
        x + step.x < image.width && y + step.y < image.height ? point_at(x + step.x, y + step.y) : Vec3f();
    return std::abs(ahead.z - here.z) < std::abs(here.z - behind.z) ? ahead - here : here - behind;
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f light_at(int x, int y) const {
    constexpr Vec3f kPlaster{0.78F, 0.74F, 0.68F};
    constexpr float kLongInterval = 9;  // as the base-2 logarithm of blocks
    const Vec3f ahead = cast.camera.through(x, y);
    if (style.look == Look::kIntervals) {
      const Stretch interval = cast.interval(x, y);
      if (interval.is_empty()) return backdrop(ahead);
      return heat(1 -
                  (1.6F * std::log2((interval.to - interval.from) / (kBlockSide * style.voxel_size)) / kLongInterval));
    }
    const Hit hit = cast.hit(x, y);
    if (hit.depth == 0) return backdrop(ahead);
    if (style.look == Look::kDepth) return depth_color(hit.depth, style.typical_depth);
    const Vec3f to_eye = -normalize(ahead);
    const Vec3f normal = style.normals == Normals::kGradient
                             ? hit.normal
                             : unit_or(cross(tangent(x, y, {0, 1}), tangent(x, y, {1, 0})), to_eye);
    if (style.look == Look::kShaded)
      return lit(hit.color.r == 0 ? kPlaster : light_of(hit.color) * 1.2F, normal, to_eye);
    const Vec3f tone = (Vec3f{normal.x, -normal.y, -normal.z} + all_axes(1.0F)) / 2.0F;
    return tone * tone;
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    image.at(x, y) = pixel_of(light_at(x, y));
  }
};

struct InputPixel {
  DepthView frame;
  bool shows_colors;
  float typical_depth;
  Position corner;
  Size size;
  ImageView<Rgba8> image;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, size.width);
    const Size whole = frame.sensor.size;
    const std::size_t source =
        Size{whole.width, y * whole.height / size.height}.area() + (x * whole.width / size.width);
    Rgba8& pixel = image.at(corner.x + x, corner.y + y);
    if (x == 0 || y == 0 || x == size.width - 1 || y == size.height - 1) {
      pixel = {70, 78, 98, 255};
    } else if (shows_colors) {
      pixel = {frame.colors[source].r, frame.colors[source].g, frame.colors[source].b, 255};
    } else {
      pixel = pixel_of(frame.metres(source) > 0 ? depth_color(frame.metres(source), typical_depth) : Vec3f());
    }
  }
};

}  // namespace

void paint_cast(Device device, const CastView& cast, const Style& style, ImageView<Rgba8> image) {
  for_each(device, "paint cast", image.size().area(), ShadeCastPixel{cast, style, image});
}

void paint_input(Device device, const DepthView& frame, bool shows_colors, float typical_depth, Position corner,
                 Size size, ImageView<Rgba8> image) {
  for_each(device, "paint input", size.area(), InputPixel{frame, shows_colors, typical_depth, corner, size, image});
}

}  // namespace kernelscope::fusion
