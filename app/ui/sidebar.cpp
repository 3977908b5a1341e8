#include <fmt/core.h>

#include <cmath>

#include "app/ui/keys.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr int kButtonsPerRow = 3;

float button_width() {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * (kButtonsPerRow - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / kButtonsPerRow);
}

void draw_wordmark() {
  label("kernel", kTextColor, Font::kLarge);
  ImGui::SameLine(0, 0);
  label("scope", kAccentColor, Font::kLarge);
}

/// As many in a row as fit, widened to fill it.
void draw_demo_list(const Status& status, Commands& commands) {
  const float gap = scaled(4);
  const auto width_of = [&](std::size_t i) { return ImGui::CalcTextSize(status.demos[i].name.c_str()).x + (2 * gap); };
  for (std::size_t first = 0, end = 0; first < status.demos.size(); first = end) {
    float spare = ImGui::GetContentRegionAvail().x - width_of(end++);
    while (end < status.demos.size() && spare >= gap + width_of(end)) spare -= gap + width_of(end++);
    for (std::size_t i = first; i < end; ++i) {
      const DemoInfo& demo = status.demos[i];
      if (i > first) ImGui::SameLine(0, gap);
      if (chip(demo.name.c_str(), &demo == &status.runner->info(),
               width_of(i) + (spare / static_cast<float>(end - first))))
        commands.push_back({kSelectDemo, demo.name});
      tooltip(i < kDigitKeys ? fmt::format("{} (key {})", demo.summary, i + 1) : demo.summary);
    }
  }
}

void draw_about(const Runner& runner) {
  ImGui::Spacing();
  paragraph(runner.info().summary, kTextColor, Font::kStrong);
  paragraph(runner.info().about);
  for (const std::filesystem::path& file : runner.setup().files) {
    paragraph(file.filename().string(), kAccentColor);
    tooltip(file.string());
  }
  ImGui::Spacing();
}

void draw_parameters(const Parameters& parameters, Commands& commands) {
  for (const Parameter& parameter : parameters.all()) {
    if (!parameter.is_view && !parameters.is_hidden(parameter)) draw_parameter(parameter, commands);
  }
  if (!ImGui::TreeNodeEx("View", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth)) return;
  for (const Parameter& parameter : parameters.all()) {
    if (parameter.is_view && !parameters.is_hidden(parameter)) draw_parameter(parameter, commands);
  }
}

void draw_file_buttons(const DemoInfo& demo, Commands& commands) {
  const float width = button_width();
  if (chip("Open…", false, width)) commands.push_back({kAskOpen});
  tooltip(fmt::format("Open {}{}a preset, or drop one on the window (Ctrl+O)", demo.opens,
                      demo.opens.empty() ? "" : " or "));
  ImGui::SameLine();
  if (chip("Save…", false, width)) commands.push_back({kAskSavePreset});
  tooltip("Save the demo, its parameters and the view as a preset (Ctrl+S)");
  ImGui::SameLine();
  if (chip("Copy flags", false, width)) commands.push_back({kCopyCommandLine});
  tooltip("Copy a command line that shows what you see now (Ctrl+C)");
}

}  // namespace

Area draw_sidebar(const Status& status, Area area, Commands& commands) {
  Area spare;
  const float footer = ImGui::GetFrameHeight() + (2 * ImGui::GetStyle().WindowPadding.y);
  {
    const Pane pane("sidebar", {area.corner, {area.size.x, area.size.y - footer}}, ImGuiWindowFlags_None);
    draw_wordmark();
    draw_demo_list(status, commands);
    draw_about(*status.runner);
    draw_parameters(status.runner->parameters(), commands);
    spare = {ImGui::GetCursorScreenPos(),
             {ImGui::GetContentRegionAvail().x, area.size.y - footer - ImGui::GetCursorPosY()}};
  }
  const Pane pane("files", {{area.corner.x, area.corner.y + area.size.y - footer}, {area.size.x, footer}});
  draw_file_buttons(status.runner->info(), commands);
  return spare;
}

}  // namespace kernelscope
