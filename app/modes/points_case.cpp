#include "app/modes/points_case.h"

#include "app/gl/image_viewer.h"
#include "app/gl/points_viewer.h"
#include "app/paint/points_picture.h"
#include "kernels/runtime/random.h"

namespace kernelscope {
namespace {

constexpr Camera kOverGalaxy{.eye = {0, 1.3F, 2.0F}};

/// A disc that thins out exponentially, and a bulge with a fifth of the stars, whose core crowds into a few pixels.
std::vector<Vec4f> galaxy_of(int count) {
  std::vector<Vec4f> stars(count);
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    Random random(1, i);
    const bool is_in_bulge = random.uniform() < 0.2;
    const double radius = -(is_in_bulge ? 0.02 : 0.16) * std::log((1 - random.uniform()) * (1 - random.uniform()));
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    const Vec3d place{radius * std::cos(angle), 0.015 * random.normal(), radius * std::sin(angle)};
    stars[i] = with_w(place.as<float>(), static_cast<float>(std::min(radius + (0.3 * random.uniform()), 1.0)));
  }
  return stars;
}

/// The mean light of each square of pixels, as the level that it would show. The levels themselves cannot be averaged:
/// the same light gives a higher sum of levels when it is spread over more pixels.
std::vector<double> square_means(const Picture& picture) {
  constexpr int kSide = 40;
  constexpr double kMaxLevelFraction = 0.95;  // above this, one level stands for too wide a range of light
  const int columns = divide_up(picture.size.width, kSide);
  std::vector<double> sums(std::size_t{3} * columns * divide_up(picture.size.height, kSide));
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const auto [x, y] = position_of(i, picture.size.width);
    const Rgba8 pixel = picture.pixels[i];
    for (std::size_t place = std::size_t{3} * (((y / kSide) * columns) + (x / kSide));
         const int level : {pixel.r, pixel.g, pixel.b}) {
      const double square = std::pow(std::min(level / 255.0, kMaxLevelFraction), 2);
      sums[place++] += square / (1 - square) / (kSide * kSide);
    }
  }
  for (double& light : sums) light = 255 * std::sqrt(light / (1 + light));
  return sums;
}

class PointsWorkload final : public Workload {
 public:
  PointsWorkload(const Machine& machine, int count, Size view)
      : canvas_(machine.make_storage()), count_(count), view_(target_.sized(view)) {
    Canvas::Access access(canvas_);
    const std::span<Vec4f> points = canvas_.points(count, {});
    copy_bytes(machine.device, points.data(), galaxy_of(count).data(), points.size_bytes());
    access.publish();
  }

  void run(Kernel /*kernel*/) override { show(true); }

  /// OpenGL's own points are the reference, in floats, since halves would lose a faint point among thousands. One level
  /// is for rounding, and one for a bright point whose light falls on the other side of a square's edge.
  void verify(Kernel /*kernel*/, Checks& checks) override {
    PointsViewer(GL_RGBA32F).draw(canvas_, kOverGalaxy, view_);
    Comparison comparison{.expected = square_means(view_.read())};
    canvas_.poison_new_layers();
    show(true);
    show(true);  // which would be twice as bright if the first had left its sums behind
    comparison.actual = square_means(view_.read());
    checks.compare("as drawn", std::move(comparison), 2);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(count_), "points"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = (1.0 * sizeof(Vec4f) * count_) + (3.0 * sizeof(Rgba8) * static_cast<double>(view_.size.area()))};
  }
  [[nodiscard]] bool is_timed_by_wall_clock() const override { return true; }
  [[nodiscard]] bool has_simple_kernel() const override { return false; }
  std::vector<Baseline> baselines() override {
    return {{"opengl", [this] { show(false); }}};
  }

 private:
  void show(bool paints) {
    Canvas::Access access(canvas_);
    canvas_.points(count_, {});
    if (paints) picture_.paint(canvas_, kOverGalaxy, view_.size);
    access.publish();
    paints ? images_.stretch(canvas_, view_, LayerKind::kPictureOfPoints) : points_.draw(canvas_, kOverGalaxy, view_);
    glFinish();
  }

  Canvas canvas_;
  int count_;
  PointsPicture picture_;
  ImageViewer images_;
  PointsViewer points_;
  RenderTarget target_{{}};
  Viewport view_;
};

}  // namespace

std::unique_ptr<Workload> points_workload(const Machine& machine, int count, Size view) {
  return std::make_unique<PointsWorkload>(machine, count, view);
}

std::vector<Case> points_cases(const Machine& machine) {
  const auto of = [&](const char* name, int count) {
    return Case{name, [=] { return points_workload(machine, count, {1920, 1080}); }};
  };
  return {of("frame/points-1m", 1 << 20), of("frame/points-16m", 1 << 24)};
}

}  // namespace kernelscope
