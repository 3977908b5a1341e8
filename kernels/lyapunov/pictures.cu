#include "kernels/lyapunov/pictures.h"

#include "kernels/runtime/for_each.h"
#include "kernels/volume/ray_steps.h"
#include "kernels/volume/shading.h"

namespace kernelscope::lyapunov {
namespace {

constexpr float kLowestShown = -4;  // minus infinity cannot be interpolated

KS_HOST_DEVICE Vec3f color_of(float exponent) {
  if (exponent > 0) return mix(Vec3f{0.002F, 0.004F, 0.02F}, Vec3f{0.01F, 0.16F, 0.55F}, clamp01(exponent / 0.7F));
  return ramp(1 - std::exp(1.1F * exponent), {1.0F, 0.86F, 0.5F}, {0.95F, 0.48F, 0.05F}, {0.62F, 0.13F, 0.02F},
              {0.2F, 0.02F, 0.035F}, {0.015F, 0.004F, 0.02F});
}

struct SlicePixel {
  const float* exponents;
  Pinhole view;
  ImageView<Rgba8> image;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    const Vec3f place = view.through(x, y);
    const bool is_inside = std::abs(place.x) <= 0.5F && std::abs(place.y) <= 0.5F;
    image.at(x, y) = is_inside ? pixel_of(color_of(exponents[index])) : Rgba8{9, 11, 16, 255};
  }
};

struct VolumePixel {
  Field layers;
  float surface;
  Pinhole view;
  ImageView<Rgba8> image;

  [[nodiscard]] KS_HOST_DEVICE static Vec3f grid_axes(Vec3f world) { return {world.x, -world.z, world.y}; }
  [[nodiscard]] KS_HOST_DEVICE static Vec3f world_axes(Vec3f grid) { return {grid.x, grid.z, -grid.y}; }
  [[nodiscard]] KS_HOST_DEVICE Vec3f top() const { return layers.extent.as<float>() - all_axes(0.5F); }

  [[nodiscard]] KS_HOST_DEVICE float exponent_at(Vec3f place) const {
    const Vec3i last = layers.extent - all_axes(1);
    const auto held = [](float value, int most) { return std::min(std::max(0.0F, value), static_cast<float>(most)); };
    const Vec3f inside{held(place.x, last.x), held(place.y, last.y), held(place.z, last.z)};
    const Vec3i low = inside.as<int>();
    const float* first = layers.values + index_in(layers.extent, low);
    const Vec3i hop{low.x < last.x ? 1 : 0, low.y < last.y ? layers.extent.x : 0,
                    low.z < last.z ? layers.extent.x * layers.extent.y : 0};
    return trilinear(inside - low.as<float>(),
                     [&](int corner) { return std::max(first[dot(corner_offset(corner), hop)], float{kLowestShown}); });
  }

  /// The fraction of the key light that reaches a point.
  [[nodiscard]] KS_HOST_DEVICE float light_at(Vec3f place) const {
    constexpr float kStride = 2;
    constexpr float kPassedByOrder = 0.55F;
    constexpr float kDark = 0.05F;
    const GridRay ray{place, grid_axes(view.pose.turn(to_key_light()))};
    const float end = std::min(ray.within(all_axes(-0.5F), top()).to, 2 * top().x);
    float transmittance = 1;
    for (int stride = 1; static_cast<float>(stride) * kStride < end && transmittance > kDark; ++stride) {
      transmittance *= 1 - ((1 - kPassedByOrder) *
                            clamp01(8 * (surface - exponent_at(ray.at(static_cast<float>(stride) * kStride)))));
    }
    return transmittance;
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f face_normal(Vec3f place) const {
    const Vec3f middle = (top() - all_axes(0.5F)) / 2.0F;
    const Vec3f out =
        (place - middle) * Vec3f{1 / (top().x - middle.x), 1 / (top().y - middle.y), 1 / (top().z - middle.z)};
    if (std::abs(out.z) >= std::max(std::abs(out.x), std::abs(out.y))) return {0, 0, std::copysign(1.0F, out.z)};
    return std::abs(out.x) > std::abs(out.y) ? Vec3f{std::copysign(1.0F, out.x), 0, 0}
                                             : Vec3f{0, std::copysign(1.0F, out.y), 0};
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f shade(const GridRay& ray, Vec3f place, Vec3f normal, float exponent) const {
    const auto own = [&](Vec3f grid) { return view.pose.turn_back(world_axes(grid)); };
    constexpr float kBounced = 0.3F;  // keeps the hollows from going black
    const Vec3f color = color_of(exponent - (surface / 2));
    const float facing = std::abs(dot(normal, ray.direction));
    return lit(color, own(normal), own(-ray.direction), light_at(place + normal)) +
           (color * color * (kBounced * facing));
  }

  [[nodiscard]] KS_HOST_DEVICE Vec3f trace(Vec3f ahead) const {
    constexpr float kSkinDepth = 1.5F;  // the surface itself has one value, so its color is taken from below
    constexpr Vec3f kGlow{0.01F, 0.2F, 0.75F};
    const auto side = static_cast<float>(layers.extent.x);
    const GridRay ray{((grid_axes(view.pose.position) + all_axes(1.0F)) * (side / 2)) - all_axes(0.5F),
                      normalize(grid_axes(view.pose.turn(ahead)))};
    const Stretch inside = ray.within(all_axes(-0.5F), top());
    if (inside.is_empty()) return backdrop(ahead);
    const Vec3f entry = ray.at(inside.from);
    if (const float exponent = exponent_at(entry); exponent <= surface)
      return shade(ray, entry, face_normal(entry), exponent);

    float chaos = 0;
    const float distance = first_crossing(inside, [&](float along) {
      const float exponent = exponent_at(ray.at(along));
      chaos += std::max(exponent, 0.0F);
      return RaySample{exponent - surface, 1};
    });
    Vec3f behind = backdrop(ahead);
    if (!std::isnan(distance)) {
      const Vec3f place = ray.at(distance);
      const Vec3f normal =
          unit_or(gradient_at(place, 1.5F, 0, [&](Vec3f near) { return exponent_at(near); }), -ray.direction);
      behind = shade(ray, place, normal, std::min(exponent_at(place - (normal * kSkinDepth)), surface));
    }
    return mix(kGlow, behind, std::exp(-4 * chaos / side));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    const Vec3f ahead = view.through(x, y);
    image.at(x, y) = pixel_of(layers.extent.z > 0 ? trace(ahead) : backdrop(ahead));
  }
};

}  // namespace

void paint_volume(Device device, Field layers, float surface, const Pinhole& view, ImageView<Rgba8> image) {
  for_each(device, "lyapunov volume", image.size().area(), VolumePixel{layers, surface, view, image});
}

void paint_slice(Device device, const float* exponents, const Pinhole& view, ImageView<Rgba8> image) {
  for_each(device, "lyapunov slice", image.size().area(), SlicePixel{exponents, view, image});
}

Rgba8 slice_color(float exponent) { return pixel_of(color_of(exponent)); }

}  // namespace kernelscope::lyapunov
