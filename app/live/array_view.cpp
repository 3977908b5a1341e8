#include "app/live/array_view.h"

#include <fmt/format.h>

#include <ranges>

#include "app/core/units.h"

namespace kernelscope::live {
namespace {

using chart::Rect;
using chart::Summary;
using enum Overlay::Anchor;

constexpr std::size_t kMaxShown = 6;
// In the overlay's units.
constexpr float kTextLine = 19;
constexpr float kPlotMargin = 70;
constexpr float kMinMapWidth = 140;
constexpr float kAroundMap = 14;
constexpr float kAboveMap = 30;
constexpr float kBelowMap = 62;

std::string plain_number(double value) {
  return value == std::floor(value) ? format_number(value) : fmt::format("{:.4g}", value);
}

std::string title_of(const ShownArray& array) {
  std::string title = array.name;
  for (const char* before = "   "; const std::size_t axis : array.shape)
    title += std::exchange(before, " x ") + format_whole(static_cast<std::int64_t>(axis));
  return array.is_raw ? title + " bytes" : title;
}

std::string not_finite_text(const ShownArray& array, const Summary& summary) {
  std::string place;
  for (std::size_t rest = summary.first_not_finite; const std::size_t axis : array.shape | std::views::reverse) {
    place.insert(0, fmt::format("[{}]", rest % axis));
    rest /= axis;
  }
  return fmt::format("{} NaN or inf, from {}", format_whole(static_cast<std::int64_t>(summary.not_finite)), place);
}

/// The largest rectangle in `bounds` that has the array's shape, as far as that leaves it wide enough for its labels.
Rect fit_map(const ShownArray& array, Rect bounds, float min_width) {
  const std::size_t channels = array.shape.size() == 3 ? array.numbers.columns / array.shape[1] : 1;
  const float ratio = static_cast<float>(array.numbers.columns) /
                      static_cast<float>(array.numbers.rows * std::max<std::size_t>(channels, 1));
  const float aspect = std::clamp(ratio, 0.5F, 4.0F);
  const float width = std::min(bounds.width, bounds.height * aspect);
  const float height = width / aspect;
  const float widened = std::min(std::max(width, min_width), bounds.width);
  return {bounds.left + ((bounds.width - widened) / 2), bounds.top + ((bounds.height - height) / 2), widened, height};
}

/// Keeps the first arrays, and the result wherever it is. Returns the names of the others.
std::string drop_excess_arrays(std::vector<ShownArray>& arrays) {
  std::string names;
  for (std::size_t i = arrays.size(); arrays.size() > kMaxShown;) {
    if (arrays[--i].is_result) continue;
    names.insert(0, arrays[i].name + (names.empty() ? "" : ", "));
    arrays.erase(arrays.begin() + static_cast<int>(i));
  }
  return names;
}

float ratio_of(auto part, auto whole) { return static_cast<float>(part) / static_cast<float>(whole); }

}  // namespace

void ArrayView::keep(Canvas& canvas) const {
  if (image_.width > 0) canvas.image(image_.size());
}

void ArrayView::draw(const Frame& frame, const Program& program, Canvas& canvas) {
  device_ = frame.device;
  image_ = canvas.image(frame.size);
  // Beside the source the view is half as wide as usual, and the labels should not shrink for that.
  overlay_.begin({2 * frame.size.width, frame.size.height});
  chart::paint_paper(device_, image_);
  Rect bounds = overlay_.inset({0, 0, static_cast<float>(frame.size.width), static_cast<float>(frame.size.height)}, 12,
                               10, 12, 10);
  const auto take_top = [&](float height) {
    bounds.top += height;
    bounds.height -= height;
    return Rect{bounds.left, bounds.top - height, bounds.width, height};
  };

  std::vector<ShownArray> arrays = shown_arrays(program);
  if (arrays.empty()) overlay_.text("plan() asks for no image, points, mesh or state", bounds.at(0.5F, 0.5F), kMiddle);
  if (const std::string others = drop_excess_arrays(arrays); !others.empty())
    overlay_.text("Not shown: " + others, take_top(kTextLine * overlay_.unit()).at(0, 0.5F));

  std::vector<ShownArray> maps;
  std::ranges::copy_if(arrays, std::back_inserter(maps), &ShownArray::is_map);
  std::erase_if(arrays, std::mem_fn(&ShownArray::is_map));
  const auto singles = static_cast<float>(std::ranges::count_if(arrays, &ShownArray::is_single));
  const float single_height = 2 * kTextLine * overlay_.unit();
  const float plots = static_cast<float>(arrays.size()) - singles;
  const float map_share = maps.empty() ? 0 : std::max(2.0F, 0.7F * plots);
  const float shares = map_share + plots;
  const float plot_height = (bounds.height - (singles * single_height)) / std::max(shares, 1.0F);
  if (!maps.empty()) draw_maps(maps, take_top(map_share * plot_height));
  for (const ShownArray& array : arrays)
    array.is_single() ? draw_single(array, take_top(single_height)) : draw_plot(array, take_top(plot_height));
  overlay_.stamp(device_, image_);
}

/// Arranges the heat maps in the grid that makes them largest.
void ArrayView::draw_maps(std::span<const ShownArray> maps, Rect bounds) {
  const auto count = static_cast<int>(maps.size());
  const auto place = [&](int index, int across) {
    const auto [x, y] = position_of(index, across);
    const int down = divide_up(count, across);
    const Rect cell =
        bounds.part({ratio_of(x, across), ratio_of(y, down)}, {ratio_of(x + 1, across), ratio_of(y + 1, down)});
    return fit_map(maps[index], overlay_.inset(cell, kAroundMap, kAboveMap, kAroundMap, kBelowMap),
                   kMinMapWidth * overlay_.unit());
  };
  const int across = std::ranges::max(std::views::iota(1, count + 1), {}, [&](int tried) {
    float area = 0;
    for (int i = 0; i < count; ++i) area += place(i, tried).width * place(i, tried).height;
    return area;
  });
  for (int i = 0; i < count; ++i) draw_map(maps[i], place(i, across));
}

Summary ArrayView::title_and_summarise(const ShownArray& array, Rect rect, Size cells) {
  overlay_.text(title_of(array), overlay_.beside(rect.at(0, 0), 0, -13), kLeft, array.is_result ? kMintInk : kInk);
  return painter_.summarise(device_, array.numbers, cells);
}

void ArrayView::draw_map(const ShownArray& array, Rect rect) {
  const Summary summary =
      title_and_summarise(array, rect, {static_cast<int>(rect.width), static_cast<int>(rect.height)});
  painter_.heat_map(device_, summary, rect, image_);
  const Rect scale{rect.left, overlay_.beside(rect.at(0, 1), 0, 8).y, rect.width, 7 * overlay_.unit()};
  if (summary.low <= summary.high) {
    chart::paint_scale(device_, scale, image_);
    overlay_.text(plain_number(summary.low), overlay_.beside(scale.at(0, 1), 0, 12));
    overlay_.text(plain_number(summary.high), overlay_.beside(scale.at(1, 1), 0, 12), kRight);
  }
  if (summary.not_finite == 0) return;
  overlay_.text(not_finite_text(array, summary), overlay_.beside(scale.at(0, 1), 0, 12 + kTextLine), kLeft,
                chart::not_finite_color());
  // One element may be a single pixel, so the first gets a frame.
  const std::size_t row = summary.first_not_finite / array.numbers.columns;
  const std::size_t column = summary.first_not_finite % array.numbers.columns;
  const chart::Point first =
      rect.at(ratio_of((2 * column) + 1, 2 * array.numbers.columns), ratio_of((2 * row) + 1, 2 * array.numbers.rows));
  overlay_.outline(overlay_.inset({first.x, first.y, 0, 0}, -6, -6, -6, -6), chart::not_finite_color(), 1.5F);
}

void ArrayView::draw_plot(const ShownArray& array, Rect bounds) {
  constexpr double kHeadroom = 0.04;
  const Rect rect = overlay_.inset(bounds, kPlotMargin, 26, 20, 40);
  const Summary summary = title_and_summarise(array, rect, {static_cast<int>(rect.width), 1});
  Summary range{-1, 1};
  if (summary.low <= summary.high) {
    const double spread = summary.low < summary.high ? (summary.high / 2) - (summary.low / 2) : std::abs(summary.low);
    const double margin = spread > 0 ? 2 * kHeadroom * spread : 1;
    constexpr double kMaxDouble = std::numeric_limits<double>::max();
    range = {std::max(summary.low - margin, -kMaxDouble), std::min(summary.high + margin, kMaxDouble)};
    overlay_.text(plain_number(summary.low) + " to " + plain_number(summary.high),
                  overlay_.beside(rect.at(1, 0), 0, -13), kRight);
    overlay_.ticks_beside(rect, range.high, range.low, array.numbers.is_floating ? 0 : 1);
  }
  painter_.plot(device_, range, rect, image_);
  overlay_.ticks_below(rect, -0.5, static_cast<double>(array.numbers.columns) - 0.5, 1);
  if (summary.not_finite > 0) {
    overlay_.text(not_finite_text(array, summary), overlay_.beside(rect.at(1, 1), 0, 32), kRight,
                  chart::not_finite_color());
  }
}

void ArrayView::draw_single(const ShownArray& array, Rect bounds) {
  const Summary summary = painter_.summarise(device_, array.numbers, {1, 1});
  const bool is_finite = summary.not_finite == 0;
  std::string value = array.numbers.is_floating ? fmt::format("{:.7g}", summary.low) : format_number(summary.low);
  if (!is_finite) value = "NaN or inf";
  overlay_.text(array.name + " = " + value, overlay_.beside(bounds.at(0, 0.5F), kPlotMargin, 0), kLeft,
                is_finite ? kMintInk : chart::not_finite_color());
}

}  // namespace kernelscope::live
