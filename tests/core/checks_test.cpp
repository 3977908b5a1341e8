#include "app/core/checks.h"

#include <gmock/gmock.h>

#include <cmath>

#include "app/core/progressive_image.h"
#include "app/demos/compute/sort_keys.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

std::string verdict_on(const Comparison& comparison) {
  Checks checks(Checks::Coverage::kEveryElement);
  checks.compare("x", comparison, 1);
  return checks.results().front().text();
}

TEST(FailedCheck, CountsTheWrongValuesAndGivesTheWorst) {
  EXPECT_EQ(verdict_on({{0, 3, 1, 0, 9, 0}, {0, 0, 0, 0, 2, 0}, {2, 3}}),
            "x: error 7, tolerance 1; 2 of 6 values differ; the worst, at [1, 1], is 9 and should be 2");
  EXPECT_THAT(verdict_on({{9, NAN}, {0, 5}}), HasSubstr("at compared value 1, is nan and should be 5"));
  EXPECT_THAT(verdict_on({{1}, {1, 2}}), HasSubstr("there are 1 values and should be 2"));
  EXPECT_THAT(verdict_on({}), HasSubstr("nothing to compare"));
  EXPECT_EQ(verdict_on({{1}, {2}}), "x: error 1, tolerance 1");
}

TEST(FailedCheck, NamesTheFirstUnpaintedPixel) {
  Canvas canvas(std::make_unique<DeviceStorage>(Device::cpu()));
  {
    Canvas::Access access(canvas);
    const ImageView<Rgba8> image = canvas.image({5, 3});
    for (int y = 0; y < image.height; ++y) std::fill_n(image.row(y), image.width, Rgba8{0, 0, 0, 255});
    image.row(1)[4].a = 7;
    image.row(2)[0].a = 0;
    access.publish();
  }
  Checks checks(Checks::Coverage::kEveryElement);
  check_painted(canvas, checks);
  EXPECT_THAT(checks.results().at(0).text(),
              HasSubstr("2 of 15 differ; the worst, at [1, 4], has alpha 7 and should have 255"));
}

TEST(FailedCheck, OfASampleNamesThePlaceInTheWhole) {
  Comparison pixels{.shape = {10, 20, 2}};
  for (const std::size_t pixel : {3, 47, 199}) {
    pixels.begin_element(pixel);
    pixels.add(0, 0);
    pixels.add(pixel == 47 ? 255 : 0, 0);
  }
  EXPECT_THAT(verdict_on(pixels), HasSubstr("1 of 6 values differ; the worst, at [2, 7, 1], is 255 and should be 0"));
}

TEST(FailedCheck, OfASortGivesTheWorstPairAndNotTheFirst) {
  const TypedArray keys{{4}, 'u', 1, "\2\1\11\3"};
  const std::vector<sort::Pair<std::uint32_t>> pairs{{2, 0}, {1, 1}, {9, 2}, {7, 3}};
  Checks checks(Checks::Coverage::kEveryElement);
  sort::check_runs<std::uint32_t>(keys, sort::Direction::kUp, pairs, 4, checks);
  EXPECT_EQ(checks.results().at(0).detail,
            "1 of 4 differ; the worst, at [3], has the key bits 0x7 and should have 0x3");
  EXPECT_EQ(checks.results().at(1).detail,
            "2 of 3 differ; the worst, at [3], is 3 (input index 3) and should come before 9 (input index 2)");
}

}  // namespace
}  // namespace kernelscope
