#include <gmock/gmock.h>

#include "app/demos/filters/sums.h"
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "kernels/box/box.h"
#include "kernels/gaussian/gaussian.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

constexpr Size kFilterView{8, 8};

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
      const std::array pictures{random_picture(size, false, false), random_picture(size, false, true),
                                random_deep_picture(size, false, true)};
      for (int i = 0; i < 6; ++i) {
        const auto runner = start_on(pictures.at(i / 2), setup);
        const Kernel kernel = i % 2 == 0 ? Kernel::kTuned : Kernel::kSimple;
        runner->set_kernel(kernel);
        runner->canvas().poison_new_layers();
        runner->canvas().forget_layers();
        runner->step(kFilterView, 0);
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
      runner->step(kFilterView, 0);
      Rgba8 expected = color;
      if (setup.demo == "sobel") expected = {0, 0, 0, color.a};
      if (setup.demo == "summed-area") expected = {grey_of(color), grey_of(color), grey_of(color), color.a};
      if (setup.demo == "gaussian" && setup.settings.back().second != "0") expected = {128, 128, 128, color.a};
      EXPECT_THAT(result_of(*runner).pixels, testing::Each(expected)) << setup.demo;
    }
  }
}

TEST_P(Filters, HiddenColorsNeverReachWhatIsSeen) {
  std::mt19937 random(11);
  for (const kernelscope::Setup& setup : some_filters(random)) {
    std::array<std::vector<Rgba8>, 2> seen;
    for (std::uint8_t hidden = 0; std::vector<Rgba8> & pixels : seen) {
      Picture picture = random_picture({37, 21}, false, true);
      for (Rgba8& pixel : picture.pixels) pixel = pixel.a < 100 ? Rgba8{hidden, 0, hidden, 0} : pixel;
      const auto runner = start_on(picture, setup);
      runner->step(kFilterView, 0);
      pixels = result_of(*runner).pixels;
      std::erase_if(pixels, [](Rgba8 pixel) { return pixel.a == 0; });
      hidden = 200;
    }
    EXPECT_GT(seen[0].size(), 300);
    EXPECT_EQ(seen[0], seen[1]) << setup.demo;
  }
}

TEST_P(Filters, ABlurWeightsEachColorByItsAlpha) {
  const auto runner =
      start_on({{3, 1}, {{200, 0, 0, 255}, {9, 9, 9, 0}, {0, 0, 100, 85}}, false, true}, {"box", {{"radius", "1"}}});
  runner->step(kFilterView, 0);
  EXPECT_EQ(result_of(*runner).pixels[1], (Rgba8{150, 0, 25, 113}));
}

TEST_P(Filters, SixteenBitsGiveWhatEightDoButFiner) {
  std::mt19937 random(12);
  const Picture coarse = random_picture({41, 19}, true, false);
  Picture deep = coarse;
  deep.is_deep = true;
  for (const Rgba8 pixel : coarse.pixels) {
    const auto level = static_cast<std::uint16_t>(257 * pixel.r);
    deep.deep_pixels.push_back({level, level, level, 65535});
  }
  for (const kernelscope::Setup& setup : some_filters(random)) {
    const auto result_for = [&](const Picture& picture) {
      const auto runner = start_on(picture, setup);
      runner->step(kFilterView, 0);
      return result_of(*runner);
    };
    const Picture fine = result_for(deep);
    // A level at the cutoff may fall on either side of it.
    const Difference found = measure_difference(fine, result_for(coarse), setup.demo == "gaussian" ? 2 : 1);
    EXPECT_LE(found.beyond_epsilon, setup.demo == "sobel" ? found.values / 100 : 0) << setup.demo;
    EXPECT_TRUE(std::ranges::any_of(fine.deep_pixels, [](Rgba16 pixel) { return pixel.r % 257 != 0; })) << setup.demo;
  }
}

// The library's Rgba8 forms take alpha as a channel like the others, which no demo asks of them.
TEST_P(Filters, TheFastBlursTreatAlphaAsTheyDoRed) {
  Picture picture = random_picture({131, 67}, false, true);
  for (Rgba8& pixel : picture.pixels) pixel.a = pixel.r;
  const Image<Rgba8> in(device(), picture.size, picture.pixels);
  Image<Rgba8> out(device(), picture.size);
  const auto alpha_is_red = [&] {
    return std::ranges::all_of(out.download(), [](Rgba8 pixel) { return pixel.a == pixel.r; });
  };
  Buffer<ChannelSums> sums;
  Buffer<float> floats;
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    for (const int radius : {3, 100}) {
      box_blur({device(), kernel, in.read_only(), out.view()}, radius, sums);
      EXPECT_TRUE(alpha_is_red()) << radius;
    }
    gaussian_blur({device(), kernel, in.read_only(), out.view()}, {.sigma = 2}, floats);
    EXPECT_TRUE(alpha_is_red());
  }
}

TEST_P(Filters, AnImageSpreadOverFramesEndsAsAWholeOneDoes) {
  std::mt19937 random(9);
  for (const kernelscope::Setup& setup : some_filters(random))
    for (const bool has_alpha : {false, true}) {
      const Picture picture = random_picture({45, 43}, false, has_alpha);
      const auto whole = start_on(picture, setup);
      whole->step(kFilterView, 0);
      const auto sliced = start_on(picture, setup);
      for (int frame = 0; frame < 20; ++frame) {
        sliced->pace();  // which leaves only the smallest band
        sliced->step(kFilterView, 0, /*paused=*/true);
      }
      EXPECT_EQ(result_of(*sliced).pixels, result_of(*whole).pixels) << setup.demo;
    }
}

TEST_P(Filters, DenoisingRaisesThePsnr) {
  for (const char* method : {"knn", "nlm", "nlm-fast"}) {
    const auto runner = start({.demo = "denoise", .settings = {{"method", method}}});
    runner->step(kFilterView, 0);
    std::map<std::string, double> figures;
    for (const Readout& readout : runner->report(0))
      if (const double* number = std::get_if<double>(&readout.value)) figures[readout.key] = *number;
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
    runner->step(kFilterView, 0);
    const Rgba8 middle = result_of(*runner).pixels[128 + 64];
    EXPECT_EQ(middle.g, level) << order;
    EXPECT_EQ(middle.a, 255) << order;
  }
}

TEST_P(Filters, TheGaussianIsWithinTwoLevelsOnBlackAndWhiteAtEverySigma) {
  std::mt19937 random(10);
  for (int step = 0; step < 27; ++step) {
    const double sigma = 0.5 * std::pow(1.25, step);
    Picture bars{.size = {1500, 1}};
    std::array<std::uint8_t, 3> levels{};
    for (int x = 0; x < bars.size.width; ++x) {
      for (std::uint8_t& level : levels) {
        if (std::bernoulli_distribution(1 / (1 + sigma))(random)) level ^= 255U;
      }
      bars.pixels.push_back({levels[0], levels[1], levels[2], 255});
    }
    for (const char* order : {"0", "1", "2"}) {
      const auto runner = start_on(bars, {"gaussian", {{"sigma", std::to_string(sigma)}, {"order", order}}});
      runner->step(kFilterView, 0);
      EXPECT_TRUE(is_verified(*runner, Checks::Coverage::kEveryElement)) << sigma << " order " << order;
    }
  }
}

TEST_P(Filters, SumsWidenExactlyWhereWhiteWouldOverflow) {
  // 255 × 16,843,009 is 2³² - 1.
  EXPECT_FALSE(needs_wide_sums({257, 65'537}));
  EXPECT_TRUE(needs_wide_sums({2, 8'421'505}));
  const Size size{4400, 4300};  // so that the sums above and left of the last tiles pass 2³² too
  Image<Grey8> white(device(), size);
  white.buffer().fill_with_byte(255);
  SumTable table;
  table.reserve(device(), size, needs_wide_sums(size));
  for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
    table.sum(kernel, white.read_only());
    EXPECT_EQ(table.total(), 4'824'600'000U);
  }
}

ON_EACH_DEVICE(Filters);

}  // namespace
}  // namespace kernelscope
