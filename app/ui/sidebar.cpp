#include <fmt/core.h>

#include <cmath>

#include "app/ui/keys.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr int kButtonsPerRow = 4;

float button_width() {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * (kButtonsPerRow - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / kButtonsPerRow);
}

void draw_wordmark() {
  label("kernel", kTextColor, Font::kLarge);
  ImGui::SameLine(0, 0);
  label("scope", kAccentColor, Font::kLarge);
}

/// Puts as many buttons in each row as fit, and widens them to fill it.
void draw_demo_list(const Status& status, float width, Commands& commands) {
  const float gap = scaled(4);
  const auto width_of = [&](std::size_t i) { return text_width(status.demos[i].name) + (2 * gap); };
  for (std::size_t first = 0, end = 0; first < status.demos.size(); first = end) {
    float spare = width - width_of(end++);
    while (end < status.demos.size() && spare >= gap + width_of(end)) spare -= gap + width_of(end++);
    for (std::size_t i = first; i < end; ++i) {
      const DemoInfo& demo = status.demos[i];
      if (i > first) ImGui::SameLine(0, gap);
      if (chip(demo.name.c_str(), &demo == &status.runner->info(),
               width_of(i) + (spare / static_cast<float>(end - first))))
        commands.push_back({kSelectDemo, demo.name});
      tooltip(i < kDigitKeys ? fmt::format("{} (key {})", demo.summary, i + 1) : demo.summary + " (D searches)");
    }
  }
}

void draw_heading(const Runner& runner, float width) {
  ImGui::Spacing();
  paragraph(runner.info().summary, kTextColor, Font::kStrong, width);
  for (const std::filesystem::path& file : runner.setup().files) {
    paragraph(file.filename().string(), kAccentColor, Font::kSmall, width);
    tooltip(file.string());
  }
}

void draw_parameters(const Parameters& parameters, float width, Commands& commands) {
  const auto draw_group = [&](bool of_view) {
    for (const Parameter& parameter : parameters.all()) {
      if (parameter.is_view != of_view) continue;
      ImGui::BeginDisabled(parameters.has_no_effect(parameter));
      draw_parameter(parameter, width, commands);
      ImGui::EndDisabled();
    }
  };
  draw_group(false);
  if (ImGui::TreeNodeEx("View", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth))
    draw_group(true);
}

void draw_file_buttons(const DemoInfo& demo, Commands& commands) {
  const float width = button_width();
  if (chip("Open…", false, width)) commands.push_back({kAskOpen});
  tooltip(fmt::format("Open {}{}a preset, or drop one on the window (Ctrl+O)", demo.opens,
                      demo.opens.empty() ? "" : " or "));
  ImGui::SameLine();
  ImGui::BeginDisabled(demo.formats.empty());
  if (chip("Save…", false, width)) commands.push_back({kAskSaveResult});
  tooltip("Save the result, at its full size (Ctrl+E)");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (chip("Preset…", false, width)) commands.push_back({kAskSavePreset});
  tooltip("Save the demo, its parameters and the view as a preset (Ctrl+S)");
  ImGui::SameLine();
  if (chip("Flags", false, width)) commands.push_back({kCopyCommandLine});
  tooltip("Copy a command line that shows what you see now (Ctrl+C)");
}

}  // namespace

void draw_sidebar(const Status& status, Area area, Commands& commands) {
  constexpr float kMaxReadoutsFraction = 0.38F;
  constexpr float kMinHeightForDemoList = 560;
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float footer = ImGui::GetFrameHeight() + (2 * padding.y);
  const float above = area.size.y - footer;
  const float readouts =
      draw_readouts(*status.readouts, {{area.corner.x, area.corner.y + ((1 - kMaxReadoutsFraction) * above)},
                                       {area.size.x, kMaxReadoutsFraction * above}});
  {
    const Pane pane("sidebar", {area.corner, {area.size.x, above - readouts}}, ImGuiWindowFlags_None);
    // A scroll bar fits into the padding, so nothing moves when it appears.
    const float width = area.size.x - (2 * padding.x);
    draw_wordmark();
    if (area.size.y >= scaled(kMinHeightForDemoList)) {
      draw_demo_list(status, width, commands);
    } else {
      ImGui::SameLine(padding.x + (width / 2));
      if (chip((status.runner->info().name + "…").c_str(), true, width / 2)) commands.push_back({kAskDemo});
      tooltip("Choose another demo (D)");
    }
    draw_heading(*status.runner, width);
    draw_parameters(status.runner->parameters(), width, commands);
    paragraph(status.runner->info().about, kDimColor, Font::kSmall, width);
  }
  const Pane pane("files", {{area.corner.x, area.corner.y + above}, {area.size.x, footer}});
  draw_file_buttons(status.runner->info(), commands);
}

}  // namespace kernelscope
