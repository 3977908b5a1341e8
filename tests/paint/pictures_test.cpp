// The compute demos' pictures show their data. Where each datum belongs is worked out here from the data itself.
#include <map>

#include "app/paint/align_picture.h"
#include "app/paint/nonce_picture.h"
#include "app/paint/ode_picture.h"
#include "app/paint/reduce_picture.h"
#include "app/paint/sort_picture.h"
#include "kernels/align/aligner.h"
#include "kernels/runtime/random.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

constexpr int kSide = 128;
constexpr chart::Rect kWhole{0, 0, kSide, kSide};

class Charts : public OnEachDevice {
 protected:
  ImageView<Rgba8> image() {
    image_ = Image<Rgba8>(device(), {kSide, kSide});
    return image_.view();
  }

  /// The sum of each pixel's red, green and blue.
  [[nodiscard]] std::vector<int> brightness() const {
    std::vector<int> sums;
    for (const Rgba8 pixel : image_.download()) sums.push_back(pixel.r + pixel.g + pixel.b);
    return sums;
  }

  /// The center of the light in the columns from `left` up to `right`, as a fraction of the height from the top.
  [[nodiscard]] double height_of_light(int left, int right) const {
    const std::vector<int> sums = brightness();
    double total = 0;
    double weighted = 0;
    for (int index = 0; index < kSide * kSide; ++index) {
      const auto [x, y] = position_of(index, kSide);
      const double light = x >= left && x < right ? std::max(sums[index] - 70, 0) : 0;  // the background is below 70
      total += light;
      weighted += light * (y + 0.5) / kSide;
    }
    return weighted / total;
  }

 private:
  Image<Rgba8> image_;
};

TEST_P(Charts, ANoncesCellIsBrighterForEachLeadingZeroOfItsHash) {
  const nonce::Header header = nonce::parse_header(nonce::kFirstBlock);
  nonce::Search search(device(), header, 100, 32);
  search.advance(Kernel::kTuned, 32);
  paint(search, {kWhole, {8, 4}, 0}, image());
  const std::vector<int> sums = brightness();
  std::map<int, int> by_zeros;
  for (int cell = 0; cell < 32; ++cell) {
    const int zeros = nonce::leading_zero_bits(nonce::reference_hash(header, 100 + cell));
    const int shown = sums[(((cell / 8 * 32) + 16) * kSide) + (cell % 8 * 16) + 8];
    EXPECT_EQ(by_zeros.try_emplace(zeros, shown).first->second, shown) << cell;
  }
  ASSERT_GE(by_zeros.size(), 3);
  for (int darker = 0; const auto& [zeros, shown] : by_zeros) EXPECT_LT(std::exchange(darker, shown), shown) << zeros;
}

TEST_P(Charts, TheAlignmentsMapIsBrightestWhereTheCopyEnds) {
  Random random(1);
  std::vector<align::Base> a(512);
  std::vector<align::Base> b(512);
  for (auto* bases : {&a, &b}) std::ranges::generate(*bases, [&] { return static_cast<align::Base>(random.below(4)); });
  std::copy_n(a.begin() + 50, 100, b.begin() + 300);
  align::Aligner aligner(device(), Kernel::kTuned, a, b, {}, kSide);
  while (!aligner.is_done()) aligner.advance(1e9);
  paint(device(), aligner.sweep(), {512, 512}, aligner.alignment().end.score, kWhole, image());
  const std::vector<int> sums = brightness();
  const auto [x, y] = position_of(std::ranges::max_element(sums) - sums.begin(), kSide);
  EXPECT_NEAR(4 * x, 400, 32);  // B runs across and A down, and a patch of the map is up to 32 bases wide
  EXPECT_NEAR(4 * y, 150, 32);
}

TEST_P(Charts, AValueToReduceLiesAtItsPlaceAndHeight) {
  const Buffer<float> values(device(), std::vector{10.0F, 30.0F, 15.0F, 20.0F});
  Buffer<unsigned long long> light;
  reduce::paint(device(), {reduce::Type::kFloat32, reinterpret_cast<const std::byte*>(values.data()), 4}, 4, 10, 30,
                kWhole, chart::cleared_light(device(), {kSide, kSide}, light), image());
  for (int column = 0; const double from_top : {0.96, 0.04, 0.73, 0.5}) {
    EXPECT_NEAR(height_of_light(32 * column, 32 * (column + 1)), from_top, 0.01) << column;
    ++column;
  }
}

TEST_P(Charts, AValueToReduceStaysADotAtAnyZoom) {
  const Buffer<float> value(device(), std::vector{20.0F});
  Buffer<unsigned long long> light;
  for (const float side : {1e4F, 1e6F}) {
    const chart::Rect plot{(kSide - side) / 2, (kSide - side) / 2, side, side};
    reduce::paint(device(), {reduce::Type::kFloat32, reinterpret_cast<const std::byte*>(value.data()), 1}, 1, 10, 30,
                  plot, chart::cleared_light(device(), {kSide, kSide}, light), image());
    const auto lit = std::ranges::count_if(brightness(), [](int sum) { return sum > 70; });
    EXPECT_GT(lit, 0) << side;
    EXPECT_LT(lit, 20 * 20) << side;
  }
}

TEST_P(Charts, TheKeysAreScatteredBeforeASortAndRiseAfterIt) {
  using Pair = sort::Pair<std::uint32_t>;
  const Buffer<Pair> input(device(), std::vector<Pair>{{7, 0}, {3, 1}, {9, 2}, {1, 3}});
  sort::Sorter<std::uint32_t> sorter(device(), 4, sort::Method::kMerge);
  sorter.start(Kernel::kSimple, input.data());
  sort::History history(device(), std::vector{0.7F, 0.3F, 0.9F, 0.1F}, sorter.passes());
  history.record(sorter);
  history.paint(kWhole, {0, 0, 0, 0}, image());
  for (int place = 0; const double shade : {0.7, 0.3, 0.9, 0.1}) {
    EXPECT_NEAR(height_of_light(32 * place, 32 * (place + 1)), 0.98 - (0.96 * shade), 0.01) << place;
    ++place;
  }
  while (!sorter.is_done()) {
    sorter.advance(4);
    history.record(sorter);
  }
  // The faint dots of earlier passes draw the center of the light aside, so only the brightest dot counts.
  history.paint(kWhole, {0, 0, 0, 0}, image());
  const std::vector<int> sums = brightness();
  for (int place = 0; const double shade : {0.1, 0.3, 0.7, 0.9}) {
    int brightest = (32 * place) + 16;
    for (int index = brightest; index < kSide * kSide; index += kSide)
      brightest = sums[index] > sums[brightest] ? index : brightest;
    EXPECT_NEAR(position_of(brightest, kSide).y, kSide * (0.98 - (0.96 * shade)), 5) << place;
    ++place;
  }
}

TEST_P(Charts, AModelAtRestIsMarkedAtItsFixedPoint) {
  // From a rho of 2 to one of 10, Lorenz's system comes to rest.
  constexpr int kStops = 4;
  ode::Ensemble ensemble(device(), {.count = 4, .sweep = {2, 10}, .duration = 80, .dt = 0.01}, kStops);
  ode::Trails trails(device(), ensemble);
  trails.record(ensemble);
  for (int stop = 1; stop <= kStops; ++stop) {
    while (ensemble.stops_done() < stop) ensemble.advance(Kernel::kTuned, 4);
    trails.record(ensemble);
  }
  trails.paint(ensemble, 0, std::nullopt, kWhole, image());
  const ode::Axis axis = trails.axes()[0];
  for (const int model : {1, 2}) {
    const double x = ensemble.outcomes(std::array{model}).front().state.at(axis.component);
    const double from_middle = (2 * (x - axis.low) / (axis.high - axis.low)) - 1;
    EXPECT_GT(std::abs(from_middle), 0.1);
    EXPECT_NEAR(height_of_light((kSide * model / 3) - 8, (kSide * model / 3) + 8), 0.5 - (0.48 * from_middle), 0.01);
  }
}

ON_EACH_DEVICE(Charts);

}  // namespace
}  // namespace kernelscope
