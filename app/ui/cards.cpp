#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/os/text.h"
#include "app/report/annotations.h"
#include "app/ui/keys.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kMargin = 12;
constexpr float kNoticeWidth = 620;
constexpr float kKeyColumn = 110;

float problem_width(Area view) { return std::max(view.size.x - scaled(5 * kMargin), view.size.x / 2); }

void help_line(std::string_view input, std::string_view meaning) {
  label(input, kAccentColor, Font::kSmall);
  ImGui::SameLine(scaled(kKeyColumn));
  label(meaning, kTextColor, Font::kSmall);
}

}  // namespace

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

void draw_help(const Status& status, Area window) {
  // In a low window it scrolls.
  ImGui::SetNextWindowSizeConstraints({0, 0}, {window.size.x, std::max(window.size.y - scaled(2 * kMargin), 1.0F)});
  const Pane card("help", {window.size.x / 2, window.size.y / 2}, {0.5F, 0.5F}, kPanelColor, ImGuiWindowFlags_None);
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
  if (status.is_live) {
    help_line("Over an image", "The kernel's pointer");
    help_line("Double click", "Edit that line of the source");
  }
  if (const auto* handler = dynamic_cast<const PointerHandler*>(&status.runner->demo()))
    paragraph(handler->gestures(), kTextColor, Font::kSmall, scaled(3 * kKeyColumn));
  ImGui::PopStyleVar();
}

}  // namespace kernelscope
