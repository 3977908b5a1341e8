#include <algorithm>
#include <array>
#include <cmath>

#include "app/core/units.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kSeriesHeight = 40;

std::string text_of(const Readout& readout) {
  if (const auto* number = std::get_if<double>(&readout.value)) return format_number(*number);
  if (const auto* whole = std::get_if<std::int64_t>(&readout.value)) return format_whole(*whole);
  if (const auto* holds = std::get_if<bool>(&readout.value)) return *holds ? "yes" : "no";
  return std::get<std::string>(readout.value);
}

/// The height that the readouts' pane needs if its contents are `width` wide.
float height_of(const Readouts& readouts, float width) {
  const UseFont use(Font::kSmall);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  float height = (2 * ImGui::GetStyle().WindowPadding.y) - gap;
  for (const Readout& readout : readouts) {
    const auto* text = std::get_if<std::string>(&readout.value);
    if (!readout.label.empty()) height += ImGui::GetTextLineHeight() + gap;
    if (readout.label.empty() && text != nullptr)
      height += ImGui::CalcTextSize(text->c_str(), nullptr, false, width).y + gap;
    if (std::holds_alternative<std::vector<float>>(readout.value)) height += scaled(kSeriesHeight) + gap;
  }
  return height;
}

void draw_readout(const Readout& readout, float width) {
  if (const auto* series = std::get_if<std::vector<float>>(&readout.value)) {
    if (!readout.label.empty()) label(readout.label, kDimColor, Font::kSmall);
    constexpr std::array kTints{kAmberColor, kErrorColor, kAccentColor, kBlueColor};
    plot(*series, {width, scaled(kSeriesHeight)}, kTints.at(static_cast<std::size_t>(readout.tint)));
    return;
  }
  const std::string value = text_of(readout);
  if (readout.label.empty()) {
    if (std::holds_alternative<std::string>(readout.value)) paragraph(value, kDimColor, Font::kSmall, width);
    return;
  }
  figure(readout.label, readout.unit.empty() ? value : value + " " + readout.unit, width);
}

}  // namespace

float draw_readouts(const Readouts& readouts, Area bounds) {
  if (readouts.empty()) return 0;
  const float width = bounds.size.x - (2 * ImGui::GetStyle().WindowPadding.x);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(6), scaled(2)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, scaled(8)});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kCodeColor);
  const float height = std::min(std::ceil(height_of(readouts, width)) + 1, std::floor(bounds.size.y));
  {
    const Pane pane("readouts", {{bounds.corner.x, bounds.corner.y + bounds.size.y - height}, {bounds.size.x, height}},
                    ImGuiWindowFlags_None);
    for (const Readout& readout : readouts) draw_readout(readout, width);
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  return height;
}

}  // namespace kernelscope
