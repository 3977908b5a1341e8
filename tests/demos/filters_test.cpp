#include <gmock/gmock.h>

#include "app/demos/filters/sums.h"
#include "app/io/image/picture_file.h"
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
            {"gaussian", {{"sigma", "0.5" + below(100)}, {"order", below(3)}}},
            {"gaussian", {{"sigma", "1" + below(100)}, {"order", below(3)}}},
            {"bilateral", {{"radius", below(13)}, {"sigma-color", "0.1" + below(10)}, {"passes", "2"}}},
            {"histogram", {{"bins", random() % 2 == 0 ? "64" : "256"}}},
            {"summed-area", {{"radius", below(12)}, {"wide", random() % 2 == 0 ? "on" : "off"}}},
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
      Rgba8 expected = color;
      if (setup.demo == "sobel") expected = {0, 0, 0, color.a};
      if (setup.demo == "summed-area") expected = {grey_of(color), grey_of(color), grey_of(color), color.a};
      if (setup.demo == "gaussian" && setup.settings.back().second != "0") expected = {128, 128, 128, 128};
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

TEST_P(Filters, TheGaussiansDerivativesOfARampAreItsSlopeAndNothing) {
  Picture ramp{.size = {128, 3}, .is_grey = true};
  for (std::size_t i = 0; i < ramp.size.area(); ++i) {
    const auto level = static_cast<std::uint8_t>(2 * (i % 128));
    ramp.pixels.push_back({level, level, level, 255});
  }
  for (const auto& [order, level] : {std::pair{"0", 128}, {"1", 128 + (2 * 8)}, {"2", 128}}) {
    const auto runner = start_on(ramp, {"gaussian", {{"sigma", "8"}, {"order", order}}});
    runner->step(kView, 0);
    const Rgba8 middle = result_of(*runner).pixels[128 + 64];
    EXPECT_EQ(middle.g, level) << order;
    EXPECT_EQ(middle.a, 255) << order;
  }
}

TEST_P(Filters, TheGaussianIsWithinTwoLevelsOnBlackAndWhiteAtEverySigma) {
  std::mt19937 random(10);
  for (int step = 0; step < 27; ++step) {
    const double sigma = 0.5 * std::pow(1.25, step);
    Picture bars{.size = {1500, 1}, .has_alpha = true};
    std::array<std::uint8_t, 4> levels{};
    for (int x = 0; x < bars.size.width; ++x) {
      for (std::uint8_t& level : levels) {
        if (std::bernoulli_distribution(1 / (1 + sigma))(random)) level ^= 255U;
      }
      bars.pixels.push_back(std::bit_cast<Rgba8>(levels));
    }
    for (const char* order : {"0", "1", "2"}) {
      const auto runner = start_on(bars, {"gaussian", {{"sigma", std::to_string(sigma)}, {"order", order}}});
      runner->step(kView, 0);
      EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement)) << sigma << " order " << order;
    }
  }
}

TEST_P(Filters, SumsWidenExactlyWhereWhiteWouldOverflow) {
  // 255 × 16,843,009 is 2³² - 1.
  EXPECT_FALSE(needs_wide_sums({257, 65'537}));
  EXPECT_TRUE(needs_wide_sums({2, 8'421'505}));
  const Size size{4127, 4099};
  Image<Grey8> white(device(), size);
  white.buffer().fill_with_byte(255);
  SumTable table;
  table.reserve(device(), size, needs_wide_sums(size));
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    table.sum(kernel, white.read_only());
    EXPECT_EQ(table.total(), 4'313'726'115U);
  }
}

ON_EACH_DEVICE(Filters);

}  // namespace
}  // namespace kernelscope
