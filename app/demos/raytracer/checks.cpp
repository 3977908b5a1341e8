#include "app/demos/raytracer/checks.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "app/core/canvas.h"
#include "app/demos/raytracer/hierarchy_checks.h"
#include "kernels/raytracer/reference.h"

namespace kernelscope::raytracer {
namespace {

void add_ratios(Comparison& comparison, Vec3d actual, Vec3d expected) {
  comparison.add(actual.x / expected.x, 1);
  comparison.add(actual.y / expected.y, 1);
  comparison.add(actual.z / expected.z, 1);
}

/// The index of the pixel whose light is shown at (x, y). A pixel with no sample yet borrows from the top left corner
/// of the smallest aligned square around it whose corner has one.
std::size_t shown_at(int x, int y, const Film& film) {
  for (int side = 2; side <= kTileSide && reference::samples_at(x, y, film.slices()) == 0; side *= 2) {
    x -= x % side;
    y -= y % side;
  }
  return Size{film.size().width, y}.area() + x;
}

}  // namespace

void check_known_scene(Device device, Kernel kernel, const KnownScene& known, Checks& checks) {
  constexpr Size kSize{13, 11};
  constexpr std::int64_t kSamples = 256;
  // These tolerances are relative. Over many seeds, the noise stays below half of each.
  constexpr double kPixelTolerance = 0.12;
  constexpr double kMeanTolerance = 0.01;

  const DeviceScene scene(device, known.scene);
  Film film(device, kSize);
  film.restart_poisoned();
  film.expose(kernel, scene, known.shot, kSamples * kPhases);

  Comparison pixels{.shape = {kSize.height, kSize.width, 3}};
  Vec3d sum;
  for (const Vec4f& pixel : film.download()) {
    add_ratios(pixels, pixel.xyz().as<double>(), known.radiance);
    sum += pixel.xyz().as<double>();
  }
  Comparison mean;
  add_ratios(mean, sum / static_cast<double>(kSize.area()), known.radiance);
  checks.compare(known.name + ": each pixel", std::move(pixels), kPixelTolerance);
  checks.compare(known.name + ": mean", std::move(mean), kMeanTolerance);
}

void check_known_scenes(Device device, Kernel kernel, Checks& checks) {
  for (const KnownScene& known : known_scenes()) check_known_scene(device, kernel, known, checks);
}

void check_hits(const Hierarchy& traced, Kernel kernel, std::span<const Shape> shapes, std::span<const Probe> probes,
                Checks& checks) {
  constexpr double kRelativeTolerance = 1e-5;
  const std::vector<Finding> findings = cast_probes(traced, kernel, probes);
  std::vector<Ray> rays;
  std::ranges::transform(probes, std::back_inserter(rays), &Probe::ray);
  Buffer<Hit> hits_on_device(traced.device, rays.size());
  hits_on_device.fill_with_byte(kFloatPoison);
  const Buffer<Ray> rays_on_device(traced.device, rays);
  cast_rays(traced, kernel, rays_on_device.span(), hits_on_device.data());
  const std::vector<Hit> hits = hits_on_device.download();
  Comparison distances;
  Comparison stored;
  Comparison shadows;
  std::vector<reference::Bracket> brackets(probes.size());
#pragma omp parallel for
  for (std::size_t index = 0; index < probes.size(); ++index)
    brackets[index] = reference::closest_hit(shapes, probes[index].ray);
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const double earliest = brackets[index].earliest;
    const double latest = brackets[index].latest;
    const auto add = [=](Comparison& comparison, double found) {
      comparison.add(std::log(found), std::log(std::clamp(found, earliest, latest)));
    };
    add(distances, findings[index].distance);
    add(stored, hits[index].distance);

    const double reach = probes[index].reach;
    const bool must_be_blocked = latest < reach * (1 - kRelativeTolerance);
    const bool must_be_clear = earliest > reach * (1 + kRelativeTolerance);
    if (must_be_blocked || must_be_clear) shadows.add(findings[index].blocked, must_be_blocked ? 1 : 0);
  }
  const std::string subject = "BVH of " + std::to_string(shapes.size()) + " shapes";
  checks.compare(subject + ": closest hits", std::move(distances), kRelativeTolerance);
  checks.compare(subject + ": closest hits of stored rays", std::move(stored), kRelativeTolerance);
  checks.compare(subject + ": shadow rays", std::move(shadows), 0);
}

void check_camera_hits(const Hierarchy& traced, Kernel kernel, std::span<const Shape> shapes, const Lens& lens,
                       Size size, Checks& checks) {
  // Brute force tests every shape for each ray, so large scenes get fewer rays.
  const Size grid = shapes.size() < 200'000 ? Size{23, 13} : Size{5, 3};
  const auto middle = [](int cell, int cells, int pixels) { return static_cast<float>((cell + 0.5) * pixels / cells); };
  std::vector<Probe> probes;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const Ray ray = lens.ray(size, middle(x, grid.width, size.width), middle(y, grid.height, size.height));
      probes.push_back({ray, lens.focus});
    }
  }
  check_hits(traced, kernel, shapes, probes, checks);
}

void check_random_hits(Device device, Kernel kernel, Checks& checks) {
  constexpr int kProbes = 2003;
  for (const int shapes : {1, 3, 16, 17, 37, 601}) {
    Random random(shapes);
    const Scene scene = random_scene(random, shapes);
    const Hierarchy built = build_hierarchy(device, kernel, scene.shapes);
    check_hierarchy(built, scene.shapes, checks);
    check_hits(built, kernel, scene.shapes, random_probes(random, kProbes), checks);
  }
}

void check_crowds(Device device, Kernel kernel, Checks& checks) {
  constexpr int kShapes = 150;
  // Both cases are hard for a BVH builder. Equal spheres give it no way to choose a split, and spheres of growing size
  // could merge into a chain that is too deep to traverse.
  for (const float growth : {1.0F, 1.02F}) {
    Random random(1);
    Scene scene = random_scene(random, 0);
    for (int i = 0; i < kShapes; ++i) scene.add_sphere({}, 0.1F * std::pow(growth, static_cast<float>(i)), 0);
    const Hierarchy built = build_hierarchy(device, kernel, scene.shapes);
    check_hierarchy(built, scene.shapes, checks);
    check_hits(built, kernel, scene.shapes, random_probes(random, kShapes), checks);
  }
}

void check_watertight(Device device, Kernel kernel, Checks& checks) {
  Comparison blocked;
  for (const float scale : {1e-3F, 1e4F}) {
    // A closed, slightly bumpy sphere. The rays start near its center, so every one of them must hit it.
    constexpr int kRings = 24;
    const Vec3f center = Vec3f{0.3F, -1.7F, 2.1F} * scale;
    const auto corner = [&](int ring, int turn) {
      turn = ring % kRings == 0 ? 0 : turn % kRings;
      const float polar = kPi * static_cast<float>(ring) / kRings;
      const auto radius = static_cast<float>(Random(ring, turn).uniform(1, 1.02));
      return center +
             (on_circle(std::sin(polar), static_cast<float>(turn) / kRings, std::cos(polar)) * (radius * scale));
    };
    Scene scene;
    const int material = scene.add({});
    for (int i = 0; i < kRings * kRings; ++i) {
      const auto [turn, ring] = position_of(i, kRings);
      scene.add_triangle({corner(ring, turn), corner(ring + 1, turn), corner(ring + 1, turn + 1)}, material);
      scene.add_triangle({corner(ring, turn), corner(ring + 1, turn + 1), corner(ring, turn + 1)}, material);
    }
    Random random(1);
    std::vector<Probe> probes;
    for (const Shape& shape : scene.shapes) {
      for (const Vec3f aim :
           {shape.a, shape.b, mix(shape.a, shape.b, 0.5F), mix(shape.b, shape.c, 0.3F), mix(shape.c, shape.a, 0.9F)}) {
        const Vec3f origin =
            center + (Vec3d{random.uniform(), random.uniform(), random.uniform()}.as<float>() * (0.1F * scale));
        probes.push_back({{origin, normalize(aim - origin)}});
      }
    }
    for (const Finding& finding : cast_probes(build_hierarchy(device, kernel, scene.shapes), kernel, probes))
      blocked.add(finding.blocked, 1);
  }
  checks.compare("rays aimed at an edge or a corner are blocked", std::move(blocked), 0);
}

void check_samplings(Device device, Kernel kernel, Checks& checks) {
  constexpr Size kSky{32, 16};
  constexpr std::int64_t kSamples = 4096;
  std::vector<Vec3f> pixels(kSky.area(), {0.1F, 0.2F, 0.3F});
  for (const int row : {3, 4, 5}) std::fill_n(&pixels.at((row * kSky.width) + 13), 7, Vec3f{9, 6, 3});
  const Panorama panorama(device, kSky, pixels);
  Scene scene;
  scene.add_sphere(
      {}, 1, scene.add({.color = {0.7F, 0.6F, 0.5F}, .finish = Finish::kGlossy, .roughness = 0.3F, .metalness = 0.4F}));
  scene.add_panel({0, -1, 0}, {0, 0, 3}, {3, 0, 0}, scene.add({.color = {0.5F, 0.5F, 0.5F}}));
  scene.add_panel({-2.5F, 1, 0}, {0, 0, 1}, {0, 1, 0}, scene.add({.glows_behind = true, .emission = {2, 3, 4}}));
  DeviceScene traced(device, scene);
  traced.set_sky({}, panorama.view());
  const auto mean_by = [&](Sampling sampling) {
    Film film(device, {9, 7});
    film.restart_poisoned();
    film.expose(kernel, traced, {{{0, 0, 4}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 0.17F}, 4, 1, sampling},
                kSamples * kPhases);
    Vec3d sum;
    for (const Vec4f& pixel : film.download()) sum += pixel.xyz().as<double>();
    return sum;
  };
  const Vec3d both = mean_by(Sampling::kBoth);
  Comparison ratios;
  for (const Sampling alone : {Sampling::kLights, Sampling::kMaterials}) add_ratios(ratios, mean_by(alone), both);
  checks.compare("sampling lights, materials or both", std::move(ratios), 0.015);
}

void check_picture(const Film& film, float stops, std::span<const Rgba8> picture, Checks& checks) {
  constexpr std::size_t kMaxCheckedPixels = 200'000;
  constexpr double kOpaque = 255;
  constexpr double kLevelTolerance = 0.51;  // rounding, and a little for single precision
  const Size size = film.size();
  const std::vector<Vec4f> radiance = film.download();
  const std::vector<std::size_t> picked = checks.pick(std::min(picture.size(), size.area()), kMaxCheckedPixels);

  Comparison levels;
  Comparison samples;
  for (const std::size_t index : picked) {
    const auto x = static_cast<int>(index % size.width);
    const auto y = static_cast<int>(index / size.width);
    const Vec4f light = radiance[shown_at(x, y, film)];
    levels.begin_element(index);
    levels.add(picture[index].r, reference::display_level(light.x, stops));
    levels.add(picture[index].g, reference::display_level(light.y, stops));
    levels.add(picture[index].b, reference::display_level(light.z, stops));
    levels.add(picture[index].a, kOpaque);
    const std::int64_t due = reference::samples_at(x, y, film.slices());
    if (due <= 0) continue;
    samples.begin_element(index);
    samples.add(radiance[index].w, static_cast<double>(due));
  }
  if (picture.size() != size.area()) levels.actual.clear();  // unequal lengths fail
  if (picked.size() == size.area()) {
    levels.shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), 4};
    levels.is_picture = true;
  }
  checks.compare("picture", std::move(levels), kLevelTolerance);
  checks.compare("samples a pixel", std::move(samples), 0);
}

}  // namespace kernelscope::raytracer
