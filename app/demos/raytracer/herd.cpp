#include "app/demos/raytracer/herd.h"

#include <fmt/core.h>

#include "app/core/running_check.h"
#include "app/demos/raytracer/checks.h"
#include "app/demos/raytracer/hierarchy_checks.h"
#include "kernels/raytracer/knot.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::raytracer {
namespace {

constexpr int kCopiesASide = 6;
constexpr int kCopies = kCopiesASide * kCopiesASide * kCopiesASide;
constexpr double kLow = -0.5;
constexpr double kHigh = 5.5;

std::vector<Shape> herd_of(const Model* model, int copies = kCopies) {
  Scene knot;
  if (model == nullptr) add_knot(knot, 1, 122, 24, 0);
  const std::vector<Shape>& mesh = model != nullptr ? model->built.scene.shapes : knot.shapes;
  if (mesh.size() > kMaxShapes / kCopies)
    throw InputError(fmt::format("a herd needs a mesh of at most {} triangles", kMaxShapes / kCopies));
  const Bounds bounds = bounds_of(mesh);
  Scene herd;
  herd.shapes.reserve(copies * mesh.size());
  const int material = herd.add({});
  for (int copy = 0; copy < copies; ++copy) {
    const Vec3<int> place{copy % kCopiesASide, copy / kCopiesASide % kCopiesASide,
                          copy / (kCopiesASide * kCopiesASide)};
    const auto moved = [&](Vec3f corner) {
      return ((corner - bounds.center()) / largest(bounds.sides())) + place.as<float>();
    };
    for (const Shape& shape : mesh) herd.add_triangle({moved(shape.a), moved(shape.b), moved(shape.c)}, material);
  }
  return std::move(herd.shapes);
}

std::vector<Ray> rays_of(HerdRays kind, int side, std::uint64_t seed) {
  constexpr Vec3d kEye{4, 3.5, 12};
  std::vector<Ray> rays(Size{side, side}.area());
#pragma omp parallel for
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto [x, y] = position_of(i, side);
    Vec3d origin = kEye;
    Vec3d towards =
        Vec3d{std::lerp(kLow, kHigh, (x + 0.5) / side), std::lerp(kLow, kHigh, (y + 0.5) / side), kHigh} - kEye;
    if (kind == HerdRays::kRandom) {
      Random random(seed, i);
      origin = {random.uniform(kLow, kHigh), random.uniform(kLow, kHigh), random.uniform(kLow, kHigh)};
      towards = {random.normal(), random.normal(), random.normal()};
    }
    rays[i] = {origin.as<float>(), normalize(towards).as<float>()};
  }
  return rays;
}

/// Compares some of the rays with brute force.
void check_sample(const Hierarchy& hierarchy, Kernel kernel, std::span<const Shape> shapes, std::span<const Ray> rays,
                  Checks& checks) {
  constexpr std::size_t kMaxCheckedTests = 40'000'000;
  std::vector<Probe> probes;
  for (const std::size_t i : checks.pick(rays.size(), kMaxCheckedTests / shapes.size())) probes.push_back({rays[i], 1});
  check_hits(hierarchy, kernel, shapes, probes, checks);
}

class Herd final : public Workload {
 public:
  Herd(Device device, std::vector<Shape> shapes, std::vector<Ray> rays)
      : shapes_(std::move(shapes)),
        hierarchy_(build_hierarchy(device, shapes_)),
        rays_(std::move(rays)),
        stored_(device, rays_),
        hits_(device, rays_.size()) {}

  void run(Kernel kernel) override { cast_rays(hierarchy_, kernel, stored_.span(), hits_.data()); }

  void verify(Kernel kernel, Checks& checks) override {
    const std::vector<Hit> others = hits_of(kernel == Kernel::kTuned ? Kernel::kSimple : Kernel::kTuned);
    const std::vector<Hit> hits = hits_of(kernel);
    RunningCheck agreement(1e-5);
    hit_count_ = distance_sum_ = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) {
      // Distances are compared rather than shapes, because a ray that hits an edge may report either of its two
      // triangles.
      agreement.add(std::abs(hits[i].distance - others[i].distance) / (1 + others[i].distance), [&] {
        return fmt::format("ray {}, is {} and should be {}", i, hits[i].distance, others[i].distance);
      });
      hit_count_ += hits[i].shape != kNoShape;
      distance_sum_ += hits[i].shape != kNoShape ? hits[i].distance : 0;
    }
    agreement.report_count("rays on which the two traversals differ", checks);
    check_sample(hierarchy_, kernel, shapes_, rays_, checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(rays_.size()), "rays"}; }
  [[nodiscard]] Demand demand() const override { return {.bytes = work().amount * (sizeof(Ray) + sizeof(Hit))}; }

  [[nodiscard]] std::vector<Figure> figures() const override {
    return {{"triangles", static_cast<double>(shapes_.size())},
            {"percent_hit", 100 * hit_count_ / work().amount},
            {"mean_distance", distance_sum_ / hit_count_}};
  }

 private:
  std::vector<Hit> hits_of(Kernel kernel) {
    hits_.fill_with_byte(0xFF);
    run(kernel);
    return hits_.download();
  }

  std::vector<Shape> shapes_;
  Hierarchy hierarchy_;
  std::vector<Ray> rays_;
  Buffer<Ray> stored_;
  Buffer<Hit> hits_;
  double hit_count_ = 0;
  double distance_sum_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_herd(Device device, const Model* model, HerdRays rays, int side, std::uint64_t seed) {
  return std::make_unique<Herd>(device, herd_of(model), rays_of(rays, side, seed));
}

std::unique_ptr<Workload> make_herd_build(Device device, const Model* model, std::uint64_t seed) {
  constexpr int kCopiesOnCpu = 8;
  const auto shapes = std::make_shared<Buffer<Shape>>(device, herd_of(model, device.is_gpu() ? kCopies : kCopiesOnCpu));
  const auto builder = std::make_shared<HierarchyBuilder>(device, shapes->size(), 0);
  const auto built = std::make_shared<Hierarchy>();
  const auto check = [=](Kernel /*kernel*/, Checks& checks) {
    const std::vector<Shape> on_host = shapes->download();
    check_hierarchy(*built, on_host, checks);
    check_sample(*built, Kernel::kTuned, on_host, rays_of(HerdRays::kRandom, 16, seed), checks);
  };
  const auto count = static_cast<double>(shapes->size());
  return workload_of({.work = {count, "triangles"},
                      .run = [=](Kernel kernel) { builder->build(kernel, shapes->span(), *built); },
                      .check = check,
                      .demand = [=] { return Demand{.bytes = count * ((2 * sizeof(Shape)) + sizeof(BvhNode))}; },
                      .has_simple_kernel = device.is_gpu()});
}

}  // namespace kernelscope::raytracer
