// A whole demo outside the tree: a kernel, its parameter, its data and its check.
#include <kernelscope/plugin.h>

#include <cmath>

namespace {

using namespace kernelscope;

/// The kernel: for_each() runs it once for each pixel, on the GPU or the CPU.
struct Paint {
  ImageView<Rgba8> image;
  float waves;
  float time;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, image.width);
    const float scale = waves / static_cast<float>(image.height);
    const float swell = sinf((static_cast<float>(x) * scale) + time) + sinf(static_cast<float>(y) * scale);
    const auto level = [&](float phase) { return static_cast<std::uint8_t>(128 + (127 * sinf((2 * swell) + phase))); };
    image.at(x, y) = {level(0), level(1), level(2), 255};
  }
};

class Plasma final : public Demo {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("waves", waves_, {1, 50}, "Radians from the top to the bottom");
  }

  void step(const Frame& frame, Canvas& canvas) override {
    size_ = frame.size;
    for_each(frame.device, "plasma", size_.area(), Paint{canvas.image(size_), waves_, static_cast<float>(frame.time)});
  }

  // The rest is optional.

  [[nodiscard]] Work work() const override { return {static_cast<double>(size_.area()), "pixels"}; }

  Data results(const Canvas& canvas, std::string_view /*extension*/) override {
    return Picture{size_, canvas.read<Rgba8>(LayerKind::kImage)};
  }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    const std::vector<Rgba8> pixels = canvas.read<Rgba8>(LayerKind::kImage);
    Comparison comparison;
    for (const std::size_t i : checks.pick(pixels.size(), 100'000)) {
      const auto [x, y] = position_of(i, size_.width);
      const double swell =
          std::sin((1.0 * x * waves_ / size_.height) + frame.time) + std::sin(1.0 * y * waves_ / size_.height);
      comparison.begin_element(i);
      comparison.add(pixels[i].r, 127.5 + (127 * std::sin(2 * swell)));
      comparison.add(pixels[i].g, 127.5 + (127 * std::sin((2 * swell) + 1)));
      comparison.add(pixels[i].b, 127.5 + (127 * std::sin((2 * swell) + 2)));
    }
    checks.compare("pixels", comparison, 0.6);
  }

  std::vector<Case> cases(const Frame& /*frame*/) override {
    return {{.name = "plasma/fine", .settings = {{"waves", "50"}}}};
  }

 private:
  float waves_ = 8;
  Size size_;
};

}  // namespace

KERNELSCOPE_PLUGIN({.name = "plasma",
                    .summary = "Waves of color, from a plugin",
                    .about = "A thread for each pixel works out five sines, so arithmetic bounds it.",
                    .formats = {".png"},
                    .has_two_kernels = false,
                    .make = make_demo<Plasma>})
