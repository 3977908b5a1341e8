#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/core/units.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kGap = 18;
constexpr float kFpsWidth = 100;
constexpr float kTimesWidth = 124;
constexpr float kRateWidth = 270;
constexpr float kMinPlotWidth = 90;

std::string rate_text(const Status& status) {
  const Work work = status.runner->work();
  const double rate = work.own_rate > 0 ? work.own_rate : status.performance->means().rate;
  return rate > 0 ? format_rate(rate, work.unit) : "Idle";
}

std::string route_text(const Status& status) {
  const std::string kernel =
      status.runner->info().has_two_kernels ? fmt::format(", {} kernel", name_of(status.runner->frame().kernel)) : "";
  return fmt::format("{} route{}", name_of(status.route), kernel);
}

/// `with_rate` is for a window that has no room for draw_rate().
void draw_frame_rate(const Status& status, bool with_rate) {
  const Performance::Means& means = status.performance->means();
  ImGui::BeginGroup();
  label(fmt::format("{:.{}f} FPS", means.frames_per_second(), means.frames_per_second() < 9.95 ? 1 : 0), kTextColor,
        Font::kLarge);
  label(format_milliseconds(means.frame_ms), kDimColor, Font::kSmall);
  if (with_rate) label(rate_text(status), kAccentColor, Font::kSmall);
  ImGui::EndGroup();
  if (with_rate) tooltip(status.runner->frame().device.name() + ", " + route_text(status));
}

/// The least of 1, 2, 5, 10, 20 and so on that `value` does not pass.
double round_limit(double value) {
  const double power = std::pow(10.0, std::floor(std::log10(std::max(value, 1.0))));
  for (const double factor : {1, 2, 5}) {
    if (value <= factor * power) return factor * power;
  }
  return 10 * power;
}

/// A bar for each recent frame, in the colors of draw_times(). The grey rest is the panels, and waiting for the
/// display.
void draw_frame_plot(const std::vector<Performance::Means>& frames, ImVec2 size) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy(size);
  tooltip("The time of each recent frame. Its parts have the colors of the figures; grey is the rest, and waiting");
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, kCodeColor);
  if (frames.empty()) return;
  const double limit = round_limit(std::ranges::max(frames, {}, &Performance::Means::frame_ms).frame_ms);
  const auto height_of = [&](double ms) {
    return corner.y + (size.y * static_cast<float>(1 - std::min(ms / limit, 1.0)));
  };
  const float pitch = size.x / Performance::kHistoryFrames;
  for (float left = corner.x + size.x - (pitch * static_cast<float>(frames.size()));
       const Performance::Means& frame : frames) {
    double below = 0;
    list->AddRectFilled({left, height_of(frame.frame_ms)}, {left + pitch, height_of(0)}, kRuleColor);
    for (const auto& [ms, color] :
         {std::pair{frame.transfer_ms, kAmberColor}, {frame.kernels_ms, kAccentColor}, {frame.draw_ms, kBlueColor}}) {
      list->AddRectFilled({left, height_of(below + ms)}, {left + pitch, height_of(below)}, faded(color, 170));
      below += ms;
    }
    left += pitch;
  }
  const UseFont use(Font::kSmall);
  list->AddLine({corner.x, height_of(limit / 2)}, {corner.x + size.x, height_of(limit / 2)}, faded(kDimColor, 60));
  list->AddLine(corner, {corner.x + size.x, corner.y}, faded(kDimColor, 110));
  list->AddText({corner.x + scaled(4), corner.y + scaled(2)}, kTextColor, fmt::format("{:g} ms", limit).c_str());
}

void draw_times(const Status& status) {
  constexpr std::array kTransferNames{"map", "copy", "upload"};  // by route
  const Performance::Means& means = status.performance->means();
  const float width = scaled(kTimesWidth);
  ImGui::BeginGroup();
  figure(kTransferNames.at(static_cast<std::size_t>(status.route)), format_milliseconds(means.transfer_ms), width,
         kAmberColor);
  figure("kernels", format_milliseconds(means.kernels_ms), width, kAccentColor);
  figure("draw", format_milliseconds(means.draw_ms), width, kBlueColor);
  ImGui::EndGroup();
  tooltip("Time a frame on the device: getting the buffers to and from GL, running the kernels, and drawing");
}

void draw_rate(const Status& status) {
  ImGui::BeginGroup();
  label(rate_text(status), kAccentColor, Font::kLarge);
  tooltip("Work done for each second of kernel time");
  label(status.runner->frame().device.name(), kTextColor, Font::kSmall);
  label(route_text(status), kDimColor, Font::kSmall);
  tooltip(status.why_route);
  ImGui::EndGroup();
}

}  // namespace

void draw_performance(const Status& status, Area area) {
  constexpr float kWidthWithSmallRate = 146;
  const Pane pane("performance", area, kNoScrolling);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(6), scaled(3)});
  const ImVec2 available = ImGui::GetContentRegionAvail();
  const bool is_wide = available.x >= scaled(kFpsWidth + kMinPlotWidth + kTimesWidth + kRateWidth + (2 * kGap));
  draw_frame_rate(status, !is_wide);
  const float first = scaled(is_wide ? kFpsWidth : kWidthWithSmallRate);
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + first);
  const float plot_width = available.x - first - scaled(kGap + kTimesWidth + (is_wide ? kGap + kRateWidth : 0));
  if (plot_width >= scaled(kMinPlotWidth)) {
    draw_frame_plot(status.performance->history(), {plot_width, available.y});
    ImGui::SameLine(0, scaled(kGap));
  }
  draw_times(status);
  if (is_wide) {
    ImGui::SameLine(0, scaled(kGap));
    draw_rate(status);
  }
  ImGui::PopStyleVar();
}

}  // namespace kernelscope
