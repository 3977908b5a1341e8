#include "app/modes/frame_case.h"

#include "app/core/canvas.h"
#include "app/gl/image_viewer.h"
#include "app/gl/upload_storage.h"
#include "kernels/pattern/pattern.h"

namespace kernelscope {
namespace {

constexpr Size kFullHd{1920, 1080};

class FrameWorkload final : public Workload {
 public:
  explicit FrameWorkload(const Machine& machine) : canvas_(machine.make_storage()), route_(machine.route) {
    target_.sized(kFullHd);
  }

  void run(Kernel /*kernel*/) override { show(canvas_); }

  void verify(Kernel /*kernel*/, Checks& checks) override {
    canvas_.poison_new_layers();
    show(canvas_);
    show(canvas_);  // a stale frame would be the first
    const std::vector<Rgba8> drawn = target_.viewport().read().pixels;
    Comparison comparison;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const std::size_t x = i % kFullHd.width;
      const std::size_t y = i / kFullHd.width;
      comparison.add(drawn[i].r, static_cast<double>((x + frame_) % 256));
      comparison.add(drawn[i].g, static_cast<double>(y % 256));
      comparison.add(drawn[i].b, static_cast<double>((x ^ y) % 256));
    }
    checks.compare("as drawn", std::move(comparison), 0);
  }

  [[nodiscard]] Work work() const override { return {1, "frames"}; }
  /// The buffer is written and read, and the screen written.
  [[nodiscard]] Demand demand() const override { return {.bytes = 3.0 * sizeof(Rgba8) * kFullHd.area()}; }
  [[nodiscard]] bool is_timed_by_wall_clock() const override { return true; }
  [[nodiscard]] bool has_simple_kernel() const override { return false; }

  std::vector<Baseline> baselines() override {
    if (route_ != Route::kInterop) return {};
    auto copied = std::make_shared<Canvas>(std::make_unique<UploadStorage>(canvas_.storage().device()));
    return {{"copy", [this, copied] { show(*copied); }}};
  }

 private:
  void show(Canvas& canvas) {
    Canvas::Access access(canvas);
    fill_pattern(canvas.storage().device(), ++frame_, canvas.image(kFullHd));
    access.publish();
    viewer_.stretch(canvas, target_.viewport());
    glFinish();
  }

  Canvas canvas_;
  Route route_;
  ImageViewer viewer_;
  RenderTarget target_{{}};
  unsigned frame_ = 0;
};

}  // namespace

Case frame_case(const Machine& machine) {
  return {"frame/1080p", [machine] { return std::make_unique<FrameWorkload>(machine); }};
}

}  // namespace kernelscope
