#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/core/units.h"
#include "app/os/text.h"
#include "app/report/annotations.h"
#include "app/ui/keys.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kMargin = 12;
constexpr float kReadoutWidth = 190;
constexpr float kSeriesHeight = 40;
constexpr float kNoticeWidth = 620;
constexpr float kKeyColumn = 110;

std::string text_of(const Readout& readout) {
  if (const auto* number = std::get_if<double>(&readout.value)) return format_number(*number);
  if (const auto* whole = std::get_if<std::int64_t>(&readout.value)) return format_whole(*whole);
  if (const auto* holds = std::get_if<bool>(&readout.value)) return *holds ? "yes" : "no";
  return std::get<std::string>(readout.value);
}

/// Of their card, with its contents `width` wide.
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

/// It leaves room for the readouts, which may be at the other side, unless it would be too narrow to read.
float problem_width(Area view) {
  const float least = std::min(scaled(kNoticeWidth / 2), std::max(view.size.x - scaled(5 * kMargin), view.size.x / 2));
  return std::max(view.size.x - scaled(kReadoutWidth + (9 * kMargin)), least);
}

void help_line(std::string_view input, std::string_view meaning) {
  label(input, kAccentColor, Font::kSmall);
  ImGui::SameLine(scaled(kKeyColumn));
  label(meaning, kTextColor, Font::kSmall);
}

}  // namespace

void draw_readouts(const Readouts& readouts, Area spare, Area view) {
  if (readouts.empty()) return;
  const float spare_width = spare.size.x - (2 * ImGui::GetStyle().WindowPadding.x);
  const bool fits = height_of(readouts, spare_width) <= spare.size.y;
  const ImVec2 anchor = fits ? ImVec2(spare.corner.x, spare.corner.y + spare.size.y)
                             : ImVec2(view.corner.x + view.size.x - scaled(kMargin), view.corner.y + scaled(kMargin));
  const Pane card("readouts", anchor, fits ? ImVec2(0, 1) : ImVec2(1, 0), kCardColor);
  for (const Readout& readout : readouts) draw_readout(readout, fits ? spare_width : scaled(kReadoutWidth));
}

void draw_problem(const std::string& problem, Area view) {
  constexpr std::size_t kMaxLines = 14;
  if (problem.empty()) return;
  const Pane card("problem", {view.corner.x + scaled(kMargin), view.corner.y + scaled(kMargin)}, {0, 0}, kPanelColor);
  const std::string shown = first_lines(problem, kMaxLines);
  for (bool is_first = true; const std::string_view line : split_lines(shown)) {
    // Without a font of fixed width, a line that only points at a column would mislead.
    if (line.find_first_not_of(" |^~") == std::string_view::npos) continue;
    const bool is_error = std::exchange(is_first, false) || line.find("error: ") != std::string_view::npos;
    paragraph(line, is_error ? kErrorColor : kTextColor, Font::kSmall, problem_width(view));
  }
}

void draw_findings(const Annotations& annotations, Area view, Commands& commands) {
  const Pane card("findings", {view.corner.x + scaled(kMargin), view.corner.y + scaled(kMargin)}, {0, 0}, kPanelColor,
                  ImGuiWindowFlags_NoFocusOnAppearing);
  const Remark& first = annotations.problems.front();
  paragraph(fmt::format("{}{}{}: {}", first.place.name, first.place.name.empty() ? "" : ": ", first.kind, first.text),
            kErrorColor, Font::kSmall, std::min(problem_width(view), scaled(kNoticeWidth)));
  paragraph(annotations.verdict.headline + ". Click here, or press C, for the source.", kDimColor, Font::kSmall,
            problem_width(view));
  if (!ImGui::IsWindowHovered()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) commands.push_back({Command::Kind::kToggleSource});
}

void draw_notice(const Notice& notice, Area view) {
  constexpr std::array kColors{kTextColor, kAccentColor, kErrorColor};  // by tone
  const Pane card("notice", {view.corner.x + (view.size.x / 2), view.corner.y + view.size.y - scaled(4 * kMargin)},
                  {0.5F, 1}, kPanelColor);
  paragraph(notice.text, kColors.at(static_cast<std::size_t>(notice.tone)), Font::kBody,
            std::min(scaled(kNoticeWidth), std::max(view.size.x - scaled(4 * kMargin), view.size.x / 2)));
}

void draw_help(const Status& status, Area view) {
  const Pane card("help", {view.corner.x + (view.size.x / 2), view.corner.y + (view.size.y / 2)}, {0.5F, 0.5F},
                  kPanelColor);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(6), scaled(3)});
  label("Keys", kTextColor, Font::kStrong);
  help_line(fmt::format("1 to {}", std::min(status.demos.size(), kDigitKeys)), "Choose a demo");
  for (const KeyBinding& binding : key_bindings()) help_line(binding.name, binding.meaning);
  ImGui::Spacing();
  label("Mouse", kTextColor, Font::kStrong);
  const bool has_camera = status.runner->camera().has_value();
  help_line("Drag", has_camera ? "Orbit" : "Pan, or move the split");
  help_line("Right drag", "Pan");
  help_line("Wheel", has_camera ? "Zoom" : "Zoom, down to the pixels' values");
  help_line("Ctrl+click", "Type a slider's value");
  if (status.is_live) help_line("Double click", "Edit that line of the source");
  const std::string& gestures = status.runner->info().gestures;
  if (!gestures.empty()) paragraph(gestures, kTextColor, Font::kSmall, scaled(3 * kKeyColumn));
  ImGui::PopStyleVar();
}

}  // namespace kernelscope
