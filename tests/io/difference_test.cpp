#include "app/io/difference.h"

#include <cmath>

#include "tests/support/files.h"

namespace kernelscope {
namespace {

Difference between(const std::vector<float>& actual, const std::vector<float>& expected, double epsilon = 0) {
  return measure_difference(Array{{actual.size()}, actual}, Array{{expected.size()}, expected}, epsilon);
}

std::string mismatch_of(const Data& actual, const Data& expected) {
  try {
    measure_difference(actual, expected, 0);
  } catch (const InputError&) {
    return "bad input, not a failed check";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no mismatch";
}

TEST(Difference, MeasuresArrays) {
  const Difference difference = between({6, 11, 4}, {6, 8, 0}, 3);
  EXPECT_EQ(difference.values, 3U);
  EXPECT_EQ(difference.beyond_epsilon, 1U);
  EXPECT_EQ(difference.largest, 4);
  EXPECT_EQ(difference.relative_l2, 0.5);
  EXPECT_EQ(difference.psnr, std::nullopt);
  EXPECT_EQ(between({0}, {0}).relative_l2, 0);
  EXPECT_EQ(between({1}, {0}).relative_l2, INFINITY);
}

TEST(Difference, NanNeverPasses) {
  for (const Difference& difference :
       {between({NAN, 5}, {1, 1}, INFINITY), between({5, 1}, {1, NAN}, INFINITY), between({NAN}, {NAN}, INFINITY)}) {
    EXPECT_EQ(difference.beyond_epsilon, 1U);
    EXPECT_TRUE(std::isnan(difference.largest));
    EXPECT_TRUE(std::isnan(difference.relative_l2));
  }
}

TEST(Difference, EqualInfinitiesMatchAndHideNothing) {
  EXPECT_EQ(between({-INFINITY, 3}, {-INFINITY, 2}).relative_l2, 0.5);
  EXPECT_EQ(between({INFINITY}, {-INFINITY}).largest, INFINITY);
}

TEST(Difference, CountsTheChannelsThatEitherPictureHas) {
  const Picture grey{{1, 1}, {{10, 10, 10, 255}}, true, false};
  const Picture color{{1, 1}, {{10, 10, 11, 255}}, false, false};
  const Picture clear{{1, 1}, {{10, 10, 10, 0}}, true, true};
  EXPECT_EQ(measure_difference(grey, grey, 0).values, 1U);
  EXPECT_EQ(measure_difference(grey, color, 0).values, 3U);
  EXPECT_EQ(measure_difference(grey, clear, 0).values, 2U);
  EXPECT_EQ(measure_difference(clear, color, 0).beyond_epsilon, 2U);
  EXPECT_EQ(measure_difference(grey, grey, 0).psnr, INFINITY);
  EXPECT_THAT(measure_difference(grey, clear, 0).psnr, testing::Optional(testing::DoubleNear(3.0103, 1e-4)));
}

TEST(Difference, MatchesColumnsByName) {
  const Table table{{"mass", "x"}, {1, 2, 3, 4}};
  EXPECT_EQ(measure_difference(table, Table{{"X", "Mass"}, {2, 1, 4, 3}}, 0).beyond_epsilon, 0U);
  EXPECT_EQ(measure_difference(table, Table{{"x", "mass"}, table.cells}, 0).beyond_epsilon, 4U);
  EXPECT_THAT(mismatch_of(table, Table{{"mass", "y"}, table.cells}), testing::ContainsRegex("mass, x.*mass, y"));
  EXPECT_THAT(mismatch_of(table, Table{table.columns, {1, 2}}), testing::ContainsRegex("of 2 row.*of 1 row"));
}

TEST(Difference, GivesBothShapes) {
  const Picture wide = random_picture({2, 1}, true, false);
  EXPECT_THAT(mismatch_of(wide, random_picture({1, 2}, true, false)), testing::ContainsRegex("2x1.*1x2"));
  EXPECT_EQ(mismatch_of(wide, Array{{1, 2}, {0, 0}}),
            "the result is a picture of 2x1, but an array shaped [1, 2] was expected");
  EXPECT_THAT(mismatch_of(Array{{2}, {0, 0}}, Array{{1, 2}, {0, 0}}), testing::HasSubstr("[2], but"));
}

}  // namespace
}  // namespace kernelscope
