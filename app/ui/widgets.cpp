#include "app/ui/widgets.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kernelscope {
namespace {

constexpr ImGuiWindowFlags kFramelessFlags =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav;
constexpr float kTooltipWidth = 300;

}  // namespace

Pane::Pane(const char* name, Area area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  ImGui::Begin(name, nullptr,
               kFramelessFlags | flags | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
}

Pane::Pane(const char* name, ImVec2 anchor, ImVec2 pivot, ImU32 background, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(anchor, ImGuiCond_Always, pivot);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, scaled(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, std::max(scaled(1), 1.0F));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::Begin(name, nullptr, kFramelessFlags | ImGuiWindowFlags_AlwaysAutoResize | flags);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
}

float text_width(std::string_view text) { return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x; }

void label(std::string_view text, ImU32 color, Font font) {
  const UseFont use(font);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view text, ImU32 color, Font font, float width) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  label(text, color, font);
  ImGui::PopTextWrapPos();
}

std::string wrapped(std::string text, float width) {
  for (std::size_t row = 0, word = 0, end = 0; word < text.size(); word = end + 1) {
    end = std::min(text.find_first_of(" \n", word), text.size());
    if (word > row && ImGui::CalcTextSize(&text[row], &text[end]).x > width) {
      text[word - 1] = '\n';
      row = word;
    }
    if (text[end] == '\n') row = end + 1;
  }
  return text;
}

void figure(std::string_view name, std::string_view value, float width, ImU32 name_color) {
  const UseFont use(Font::kSmall);
  const float left = ImGui::GetCursorPosX();
  label(name, name_color, Font::kSmall);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), left + width - text_width(value)));
  label(value, kTextColor, Font::kSmall);
}

void tooltip(std::string_view text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  paragraph(text, kTextColor, Font::kSmall, scaled(kTooltipWidth));
  ImGui::EndTooltip();
}

bool chip(const char* text, bool is_on, float width) {
  if (is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, kChosenColor);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, kChosenColor);
  }
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  // A button of fixed width drops its padding, to leave room for a long name.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {width > 0 ? 0 : padding.x, padding.y});
  const bool was_clicked = ImGui::Button(text, {width, 0});
  ImGui::PopStyleVar();
  if (is_on) ImGui::PopStyleColor(2);
  return was_clicked;
}

void plot(std::span<const float> values, ImVec2 size, ImU32 color) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy(size);
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, IM_COL32(10, 13, 19, 200), scaled(4));
  if (values.empty() || !std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return;

  const float low = std::min(0.0F, std::ranges::min(values));
  const float span = std::max(std::max(0.0F, std::ranges::max(values)) - low, 1e-30F);
  const float margin = scaled(4);
  const auto height_of = [&](float value) {
    return corner.y + size.y - margin - ((size.y - (2 * margin)) * (value - low) / span);
  };
  const float spacing = (size.x - (2 * margin)) / static_cast<float>(std::max<std::size_t>(values.size() - 1, 1));
  std::vector<ImVec2> line;
  for (const float value : values) {
    line.emplace_back(corner.x + margin + (spacing * static_cast<float>(line.size())), height_of(value));
  }
  if (line.size() == 1) line.emplace_back(line[0].x + spacing, line[0].y);
  const ImU32 fill = faded(color, 36);
  for (std::size_t i = 1; i < line.size(); ++i) {
    // AddQuadFilled would blur the edges, which shows as seams.
    const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
    list->PrimReserve(6, 4);
    list->PrimQuadUV(line[i - 1], line[i], {line[i].x, height_of(0)}, {line[i - 1].x, height_of(0)}, white, white,
                     white, white, fill);
  }
  list->AddPolyline(line.data(), static_cast<int>(line.size()), color, 0, scaled(3) / 2);
}

}  // namespace kernelscope
