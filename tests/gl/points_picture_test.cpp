#include "app/paint/points_picture.h"

#include "app/gl/headless_context.h"
#include "app/gl/points_viewer.h"
#include "app/gl/upload_storage.h"
#include "app/modes/points_case.h"
#include "kernels/runtime/random.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

class PaintedPoints : public OnEachDevice {
 protected:
  static constexpr Size kView{203, 157};
  static constexpr Camera kCamera{.eye = {0.3F, 0.4F, 3}};

  std::vector<Rgba8> painted(const std::vector<Vec4f>& points, const std::vector<LineSegment>& lines, Glow glow) {
    Canvas::Access access(canvas_);
    copy_bytes(device(), canvas_.points(static_cast<int>(points.size()), glow).data(), points.data(),
               std::span(points).size_bytes());
    if (!lines.empty())
      copy_bytes(device(), canvas_.lines(static_cast<int>(lines.size())).data(), lines.data(),
                 std::span(lines).size_bytes());
    picture_.paint(canvas_, kCamera, kView);
    access.publish();
    return canvas_.read<Rgba8>(LayerKind::kPictureOfPoints);
  }

  /// Of the values in `pixels` that are more than `levels` from what OpenGL draws of the same canvas.
  double share_unlike_opengl(const std::vector<Rgba8>& pixels, int levels) {
    RenderTarget target({});
    const Viewport viewport = target.sized(kView);
    PointsViewer(GL_RGBA32F).draw(canvas_, kCamera, viewport);
    const std::vector<Rgba8> drawn = viewport.read().pixels;
    int unlike = 0;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const auto [r, g, b, a] = pixels.at(i);
      unlike += std::max({std::abs(r - drawn[i].r), std::abs(g - drawn[i].g), std::abs(b - drawn[i].b)}) > levels;
    }
    return static_cast<double>(unlike) / static_cast<double>(drawn.size());
  }

  static std::vector<Vec4f> cloud(int count) {
    Random random(5);
    std::vector<Vec4f> points(count);
    const auto draw = [&] { return static_cast<float>(random.uniform(-0.6, 0.6)); };
    for (Vec4f& point : points) point = {draw(), draw(), draw(), static_cast<float>(random.uniform())};
    return points;
  }

  static Machine machine() { return {device(), device().is_gpu() ? Route::kCopy : Route::kCpu, "", true}; }

 private:
  std::unique_ptr<GlContext> context_ = open_headless_context(std::nullopt);
  Canvas canvas_{std::make_unique<UploadStorage>(device())};
  PointsPicture picture_;
};
ON_EACH_DEVICE(PaintedPoints);

TEST_P(PaintedPoints, LookAsOpenGlsDo) {
  std::vector<Vec4f> points = cloud(3000);
  points.insert(points.end(), {{NAN, 0, 0, 0}, {0, 0, 9, 0}, {1e30F, 0, 0, 0}, with_w(kCamera.eye, 0.0F)});
  // One level is for rounding, and one for a dither that has wrapped round on one side only. OpenGL also rounds a
  // point's place to a 256th of a pixel, which moves up to 1% of its light.
  for (const Glow glow : {Glow{}, Glow{Glow::Palette::kTwoTone, 5, 3}}) {
    const std::vector<Rgba8> pixels = painted(points, {}, glow);
    EXPECT_EQ(share_unlike_opengl(pixels, 3), 0);
    EXPECT_EQ(painted(points, {}, glow), pixels);
    painted(points, {}, {glow.palette, 1.5F * glow.brightness, glow.bloom});
    EXPECT_GT(share_unlike_opengl(pixels, 3), 0.1);
  }
}

TEST_P(PaintedPoints, LinesAreCutAtTheViewsEdgesAndBehindTheEye) {
  constexpr Rgba8 kRed{255, 40, 0, 200};
  const std::vector<LineSegment> lines{{{{-9, 0.1F, 0}, kRed}, {{9, -0.5F, 0}, kRed}},
                                       {{{0.2F, -0.7F, 0}, kRed}, {{0, 0.6F, 0}, {0, 90, 255, 255}}},
                                       {{{-0.5F, 0, 0}, kRed}, {{-0.5F, 0, 9}, kRed}},
                                       {{{0, 0, 8}, kRed}, {{1, 0, 9}, kRed}}};
  const std::vector<Rgba8> without = painted(cloud(10), {}, {});
  const std::vector<Rgba8> pixels = painted(cloud(10), lines, {});
  // OpenGL leaves it open which pixel a line takes where it passes between two.
  EXPECT_LT(share_unlike_opengl(pixels, 3), share_unlike_opengl(without, 3) / 50);
  EXPECT_EQ(painted(cloud(10), lines, {}), pixels) << "no light may be left over from the last frame";
}

TEST_P(PaintedPoints, AllInOnePixelTheyDoNotOverflowIntoAnotherColor) {
  const Vec4f nearest = with_w(mix(kCamera.eye, kCamera.target, 0.1F), 0.0F);
  constexpr int kCount = 1 << 21;
  constexpr Glow kFaint{.brightness = 0.0001F, .bloom = 0};
  const Rgba8 pixel = std::ranges::max(painted(std::vector(kCount, nearest), {}, kFaint), {}, &Rgba8::r);
  // The gain, the mean magnitude, the square of the greatest nearness, and the falloff summed over a disc of radius 1.
  const double light = kCount * 0.42 * (0.55 + (4.0 / 13)) * 4 * (std::numbers::pi / 3) *
                       look_of_points(kCount, kView.height, kFaint).brightness;
  const auto level = [](double amount) { return 255 * std::sqrt(amount / (1 + amount)); };
  EXPECT_NEAR(pixel.r, level(light), 2);
  EXPECT_NEAR(pixel.g, level(0.3 * light), 2);
}

TEST_P(PaintedPoints, TheBenchmarksCheckPassesWithAPixelForEachPointToo) {
  for (const int count : {20'000, 1 << 21}) {
    Checks checks(Checks::Coverage::kSample);
    points_workload(machine(), count, {320, 200})->verify(Kernel::kTuned, checks);
    EXPECT_TRUE(checks.all_passed()) << checks.results().at(0).text();
  }
}

}  // namespace
}  // namespace kernelscope
