#include <gmock/gmock.h>

#include "app/io/picture_file.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

constexpr Size kView{8, 8};

class Filters : public OnEachDevice {
 protected:
  std::unique_ptr<Runner> start_on(const Picture& picture, kernelscope::Setup setup) {
    write_picture(file_, picture);
    setup.files = {file_};
    return start(setup);
  }

  static Picture result_of(Runner& runner) { return std::get<Picture>(runner.demo().results(runner.canvas(), ".png")); }

  /// Every filter, with settings drawn from `random`.
  static std::vector<kernelscope::Setup> some_filters(std::mt19937& random) {
    const auto below = [&](unsigned limit) { return std::to_string(random() % limit); };
    return {{"sobel", {{"scale", "0." + below(100)}, {"cutoff", below(60)}}},
            {"box", {{"radius", below(16)}, {"passes", "2"}}},
            {"box", {{"radius", below(513)}}},
            {"denoise", {{"method", "knn"}, {"strength", "1." + below(10)}}},
            {"denoise", {{"method", "nlm"}, {"strength", "5." + below(10)}}},
            {"denoise", {{"method", "nlm-fast"}, {"strength", "5." + below(10)}}}};
  }

 private:
  ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "in.png";
};

TEST_P(Filters, BothKernelsMatchTheReferenceAtAwkwardSizes) {
  std::mt19937 random(7);
  for (const Size size : {Size{1, 1}, {1, 67}, {67, 1}, {2, 2}, {13, 7}, {33, 17}, {65, 33}, {257, 9}, {9, 257}}) {
    for (const kernelscope::Setup& setup : some_filters(random)) {
      const auto runner = start_on(random_picture(size, false, true), setup);
      for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
        runner->set_kernel(kernel);
        runner->canvas().poison_new_layers();
        runner->canvas().forget_layers();
        runner->step(kView, 0);
        EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement))
            << setup.demo << testing::PrintToString(setup.settings) << size.width << "x" << size.height;
      }
    }
  }
}

TEST_P(Filters, AConstantImageStaysConstant) {
  std::mt19937 random(8);
  for (const Rgba8 color : {Rgba8{255, 255, 255, 255}, Rgba8{1, 127, 254, 77}}) {
    const Picture flat{{71, 45}, std::vector(Size{71, 45}.area(), color), false, true};
    for (const kernelscope::Setup& setup : some_filters(random)) {
      const auto runner = start_on(flat, setup);
      runner->step(kView, 0);
      const Rgba8 expected = setup.demo == "sobel" ? Rgba8{0, 0, 0, color.a} : color;
      EXPECT_THAT(result_of(*runner).pixels, testing::Each(expected)) << setup.demo;
    }
  }
}

TEST_P(Filters, AnImageSpreadOverFramesEndsAsAWholeOneDoes) {
  std::mt19937 random(9);
  const Picture picture = random_picture({45, 43}, false, true);
  for (const kernelscope::Setup& setup : some_filters(random)) {
    const auto whole = start_on(picture, setup);
    whole->step(kView, 0);
    const auto sliced = start_on(picture, setup);
    for (int frame = 0; frame < 20; ++frame) {
      sliced->pace();  // which leaves only the smallest band
      sliced->step(kView, 0, /*paused=*/true);
    }
    EXPECT_EQ(result_of(*sliced).pixels, result_of(*whole).pixels) << setup.demo;
  }
}

TEST_P(Filters, DenoisingRaisesThePsnr) {
  for (const char* method : {"knn", "nlm", "nlm-fast"}) {
    const auto runner = start({.demo = "denoise", .settings = {{"method", method}}});
    runner->step(kView, 0);
    std::map<std::string, double> figures;
    for (const Readout& readout : runner->report(0)) figures[readout.key] = std::get<double>(readout.value);
    EXPECT_NEAR(figures["psnr_noisy_db"], -20 * std::log10(0.08), 0.5);  // clipping takes a little of the noise
    EXPECT_GT(figures["psnr_db"], figures["psnr_noisy_db"] + 4) << method;
  }
}

ON_EACH_DEVICE(Filters);

}  // namespace
}  // namespace kernelscope
