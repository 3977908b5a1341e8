#include "app/ui/failure_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace kernelscope {
namespace {

constexpr std::size_t kMaxColumns = 80;
constexpr std::size_t kMaxRows = 50;
constexpr std::size_t kMaxChannels = 4;
constexpr std::size_t kMaxAspect = 16;

/// The whole result as rows of elements, each of a few values.
struct ResultGrid {
  std::size_t columns;
  std::size_t rows;
  std::size_t channels;
  bool has_own_shape;
};

ResultGrid grid_of(const Comparison& evidence) {
  const std::vector<std::size_t>& shape = evidence.shape;
  const bool has_places = evidence.fills_shape() || !evidence.elements.empty();
  const bool is_grid =
      (shape.size() == 2 && shape[1] > kMaxChannels) || (shape.size() == 3 && shape[2] <= kMaxChannels);
  // A long table of a few columns would be drawn as a line.
  if (has_places && is_grid &&
      (evidence.is_picture || std::max(shape[0], shape[1]) <= kMaxAspect * std::min(shape[0], shape[1])))
    return {shape[1], shape[0], shape.size() == 3 ? shape[2] : 1, true};
  const auto columns =
      static_cast<std::size_t>(std::ceil(std::sqrt(1.6 * static_cast<double>(evidence.actual.size()))));
  return {columns, divide_up(evidence.actual.size(), columns), 1, false};
}

}  // namespace

FailureView::FailureView(std::shared_ptr<const Check> check)
    : check_(std::move(check)), lowest_(INFINITY), highest_(-INFINITY) {
  const Comparison& evidence = check_->evidence;
  const ResultGrid grid = grid_of(evidence);
  const std::size_t side =
      std::max({divide_up(grid.columns, kMaxColumns), divide_up(grid.rows, kMaxRows), std::size_t{1}});
  cells_ = {static_cast<int>(divide_up(grid.columns, side)), static_cast<int>(divide_up(grid.rows, side))};
  values_.assign(cells_.area(), kNoValue);
  for (std::size_t value = 0; value < evidence.actual.size(); ++value) {
    if (std::isfinite(evidence.expected[value])) {
      lowest_ = std::min(lowest_, evidence.expected[value]);
      highest_ = std::max(highest_, evidence.expected[value]);
    }
    const std::size_t element = grid.has_own_shape ? evidence.index_of(value) / grid.channels : value;
    if (element >= grid.columns * grid.rows) continue;
    std::size_t& shown = values_[(element / grid.columns / side * cells_.width) + (element % grid.columns / side)];
    if (shown == kNoValue || error_of(value) > error_of(shown)) shown = value;
  }
}

double FailureView::error_of(std::size_t value) const {
  const double error = std::abs(check_->evidence.actual[value] - check_->evidence.expected[value]);
  return std::isnan(error) ? INFINITY : error;
}

ImU32 FailureView::color_of(Map map, std::size_t value) const {
  const Comparison& evidence = check_->evidence;
  if (map == Map::kDifference) {
    if (error_of(value) <= check_->tolerance) return kControlColor;
    const double share = std::isfinite(error_of(value)) && check_->error > 0 ? error_of(value) / check_->error : 1;
    return faded(kErrorColor, static_cast<ImU32>(110 + (145 * std::min(share, 1.0))));
  }
  const std::vector<double>& values = map == Map::kActual ? evidence.actual : evidence.expected;
  if (std::isnan(values[value])) return kErrorColor;
  const auto byte = [](double level) { return static_cast<ImU32>(std::fmin(std::fmax(level, 0.0), 255.0)); };
  if (const std::size_t red = value / kMaxChannels * kMaxChannels;
      evidence.is_picture && grid_of(evidence).channels == kMaxChannels && red + 2 < values.size())
    return IM_COL32(byte(values[red]), byte(values[red + 1]), byte(values[red + 2]), 255);
  const ImU32 grey =
      byte(evidence.is_picture ? values[value] : 40 + (200 * (values[value] - lowest_) / (highest_ - lowest_)));
  return IM_COL32(grey, grey, grey, 255);
}

std::size_t FailureView::draw_map(Map map, float width, float max_height) const {
  constexpr std::array kNames{"Actual", "Expected", "Difference"};
  const float side = std::min(width / static_cast<float>(cells_.width), max_height / static_cast<float>(cells_.height));
  ImGui::BeginGroup();
  label(kNames.at(static_cast<std::size_t>(map)), kDimColor, Font::kSmall);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto at = [&](int x, int y) {
    return ImVec2(corner.x + (side * static_cast<float>(x)), corner.y + (side * static_cast<float>(y)));
  };
  ImGui::Dummy({width, side * static_cast<float>(cells_.height)});
  std::size_t pointed = kNoValue;
  for (std::size_t cell = 0; cell < values_.size(); ++cell) {
    if (values_[cell] == kNoValue) continue;
    const auto [x, y] = position_of(cell, cells_.width);
    ImGui::GetWindowDrawList()->AddRectFilled(at(x, y), at(x + 1, y + 1), color_of(map, values_[cell]));
    if (ImGui::IsMouseHoveringRect(at(x, y), at(x + 1, y + 1))) pointed = values_[cell];
  }
  ImGui::EndGroup();
  return pointed;
}

bool FailureView::draw(Area view) const {
  const float margin = scaled(12);
  const Pane card("failure", {view.corner.x + margin, view.corner.y + margin}, {0, 0}, kPanelColor,
                  ImGuiWindowFlags_NoFocusOnAppearing);
  const float width = std::max(view.size.x - (2 * (margin + ImGui::GetStyle().WindowPadding.x)), scaled(90));
  paragraph("Verify failed. " + check_->text(), kErrorColor, Font::kSmall, width);
  std::size_t pointed = kNoValue;
  for (const Map map : {Map::kActual, Map::kExpected, Map::kDifference}) {
    if (map != Map::kActual) ImGui::SameLine();
    pointed = std::min(pointed, draw_map(map, (width - (2 * ImGui::GetStyle().ItemSpacing.x)) / 3, view.size.y / 3));
  }
  const bool is_closed = chip("Close", false);
  ImGui::SameLine();
  const Comparison& evidence = check_->evidence;
  paragraph(pointed == kNoValue ? "Point at a map for its values. Each cell shows its worst."
                                : fmt::format("{} is {:.9g} and should be {:.9g}", evidence.place_of(pointed),
                                              evidence.actual[pointed], evidence.expected[pointed]),
            pointed == kNoValue ? kDimColor : kTextColor, Font::kSmall, width - scaled(60));
  return !is_closed;
}

}  // namespace kernelscope
