// Small pieces that the panels share. Text is never a format string.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/ui/theme.h"

namespace kernelscope {

inline constexpr ImGuiWindowFlags kNoScrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// A rectangle, in ImGui's units.
struct Area {
  ImVec2 corner;
  ImVec2 size;
};

/// An ImGui window with no frame, open for as long as it lives.
class Pane {
 public:
  /// A pane that fills `area`.
  Pane(const char* name, Area area, ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar);
  /// A rounded card, as large as its contents. `pivot` is the part of it, from 0 to 1, that lies at `anchor`.
  Pane(const char* name, ImVec2 anchor, ImVec2 pivot, ImU32 background,
       ImGuiWindowFlags flags = ImGuiWindowFlags_NoInputs);
  ~Pane() { ImGui::End(); }
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
};

/// The width of `text` in the current font.
float text_width(std::string_view text);
void label(std::string_view text, ImU32 color = kTextColor, Font font = Font::kBody);
/// Draws text that wraps at `width`, or at the pane's edge if that is 0.
void paragraph(std::string_view text, ImU32 color = kDimColor, Font font = Font::kSmall, float width = 0);
/// Replaces some spaces with line feeds, so that the text fits `width` in the current font. ImGui's own wrapping would
/// also break "8.4" at its point.
std::string wrapped(std::string text, float width);
/// A name at the left and a value at the right of a line `width` long.
void figure(std::string_view name, std::string_view value, float width, ImU32 name_color = kDimColor);
/// Gives ImGui's last item a tooltip.
void tooltip(std::string_view text);

/// A button that looks pressed while `is_on`.
bool chip(const char* text, bool is_on, float width = 0);
/// Draws a line plot that is filled down to zero. Its range always includes zero.
void plot(std::span<const float> values, ImVec2 size, ImU32 color);

}  // namespace kernelscope
