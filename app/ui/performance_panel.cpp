#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/core/units.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kGap = 22;
constexpr float kFpsWidth = 92;
constexpr float kTimesWidth = 140;
constexpr float kRateWidth = 290;

void draw_frame_rate(const Performance::Means& means) {
  ImGui::BeginGroup();
  label(fmt::format("{:.{}f} FPS", means.frames_per_second(), means.frames_per_second() < 9.95 ? 1 : 0), kTextColor,
        Font::kLarge);
  label(format_milliseconds(means.frame_ms), kDimColor, Font::kSmall);
  ImGui::EndGroup();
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
  const Frame& frame = status.runner->frame();
  ImGui::BeginGroup();
  const Work work = status.runner->work();
  const double rate = work.own_rate > 0 ? work.own_rate : status.performance->means().rate;
  label(rate > 0 ? format_rate(rate, work.unit) : "Idle", kAccentColor, Font::kLarge);
  tooltip("Work done for each second of kernel time");
  label(frame.device.name(), kTextColor, Font::kSmall);
  const std::string kernel =
      status.runner->info().has_two_kernels ? fmt::format(", {} kernel", name_of(frame.kernel)) : "";
  label(fmt::format("{} route{}", name_of(status.route), kernel), kDimColor, Font::kSmall);
  tooltip(status.why_route);
  ImGui::EndGroup();
}

}  // namespace

void draw_performance(const Status& status, Area area) {
  const Pane pane("performance", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(6), scaled(3)});
  const ImVec2 available = ImGui::GetContentRegionAvail();
  draw_frame_rate(status.performance->means());
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + scaled(kFpsWidth + (kGap / 2)));
  const float plot_width = available.x - scaled(kFpsWidth + kTimesWidth + kRateWidth + (2.5F * kGap));
  plot(status.performance->history(), {std::max(plot_width, scaled(kGap)), available.y}, kBlueColor);
  tooltip("The time of each recent frame");
  ImGui::SameLine(0, scaled(kGap));
  draw_times(status);
  ImGui::SameLine(0, scaled(kGap));
  draw_rate(status);
  ImGui::PopStyleVar();
}

}  // namespace kernelscope
