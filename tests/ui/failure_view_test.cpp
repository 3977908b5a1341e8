#include "app/ui/failure_view.h"

#include <gtest/gtest.h>

#include "app/demos/demo_table.h"
#include "app/ui/demo_search.h"

namespace kernelscope {
namespace {

std::shared_ptr<const Check> failure_of(Comparison comparison) {
  Checks checks(Checks::Coverage::kEveryElement);
  checks.compare("values", std::move(comparison), 0.5);
  return std::make_shared<Check>(checks.results().front());
}

TEST(FailureView, OneWrongValueOfASampleShowsAtItsPlaceInThePicture) {
  Comparison sample{.shape = {500, 800, 4}, .is_picture = true};
  constexpr std::size_t kWrongPixel = (301 * 800) + 700;
  for (std::size_t pixel = 0; pixel < 400'000; pixel += 7) {
    sample.begin_element(pixel);
    for (int channel = 0; channel < 4; ++channel) sample.add(pixel == kWrongPixel && channel == 2 ? 9 : 1.25, 1);
  }
  const std::shared_ptr<const Check> check = failure_of(sample);
  const FailureView view(check);
  ASSERT_EQ(view.cells(), (Size{80, 50}));
  EXPECT_EQ(check->evidence.place_of(view.value_at({70, 30})), "[301, 700, 2]");
  EXPECT_EQ(check->evidence.actual.at(view.value_at({69, 30})), 1.25);
}

TEST(FailureView, AListFillsRowsAndNanIsTheWorst) {
  Comparison list;
  for (int i = 0; i < 30'000; ++i) list.add(i == 1 ? NAN : 100, 0);
  const FailureView view(failure_of(list));
  EXPECT_EQ(view.value_at({0, 0}), 1);
  EXPECT_GT(view.cells().height, 10);
}

TEST(FailureView, ALongTableIsWrappedToo) {
  Comparison table{.shape = {5000, 6}};
  for (int i = 0; i < 30'000; ++i) table.add(1, 0);
  EXPECT_GT(FailureView(failure_of(table)).cells().width, 40);
}

TEST(DemoSearch, EveryDemoIsTheFirstMatchForItsName) {
  for (const DemoInfo& demo : all_demos()) EXPECT_EQ(demos_matching(all_demos(), " " + demo.name).front(), &demo);
  EXPECT_TRUE(demos_matching(all_demos(), "no such thing").empty());
}

}  // namespace
}  // namespace kernelscope
