#include "app/ui/theme.h"

#include <array>
#include <cmath>
#include <utility>

#include "app/core/embedded.h"

namespace kernelscope {
namespace {

struct Face {
  const char* file;
  float size;
};

// In the order of Font.
constexpr std::array kFaces{Face{"regular.font", 16}, Face{"regular.font", 14.5F}, Face{"semibold.font", 16},
                            Face{"semibold.font", 24}, Face{"code.font", 16}};

// Latin, Greek and Cyrillic, for file names; punctuation; arrows; powers, signs and the mark of a stray byte, for
// sources.
constexpr auto kGlyphs = std::to_array<ImWchar>({0x20, 0x17F, 0x391, 0x3C9, 0x400, 0x45F, 0x2010, 0x2026, 0x2070,
                                                 0x209C, 0x2190, 0x21BB, 0x2200, 0x2265, 0xFFFD, 0xFFFD, 0});

float design_unit = 1;  // in ImGui's units

void load_fonts(float scale, float density) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 19200
  io.Fonts->Clear();
  io.FontGlobalScale = 1 / density;
#else
  // These versions rasterise a font at whatever size and density it is drawn, so it is loaded only once.
  ImGui::GetStyle().FontSizeBase = std::round(kFaces.front().size * scale / density);
  if (!io.Fonts->Fonts.empty()) return;
#endif
  for (const Face& face : kFaces) {
    const std::string_view data = embedded_file(face.file);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.PixelSnapH = &face == &kFaces.back();  // so that the columns of code line up
    config.RasterizerMultiply = 1.15F;            // light text on a dark ground looks thin
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(data.data()), static_cast<int>(data.size()),
                                   std::round(face.size * scale), &config, kGlyphs.data());
  }
}

void set_colors(ImGuiStyle& style) {
  constexpr ImU32 kHovered = IM_COL32(47, 56, 76, 255);
  constexpr ImU32 kPressed = IM_COL32(58, 69, 94, 255);
  constexpr ImU32 kNone = IM_COL32(0, 0, 0, 0);
  const auto colors = std::to_array<std::pair<ImGuiCol, ImU32>>({
      {ImGuiCol_Text, kTextColor},
      {ImGuiCol_TextDisabled, kDimColor},
      {ImGuiCol_WindowBg, kPanelColor},
      {ImGuiCol_PopupBg, IM_COL32(26, 31, 43, 255)},
      {ImGuiCol_Border, kRuleColor},
      {ImGuiCol_Separator, kRuleColor},
      {ImGuiCol_FrameBg, kControlColor},
      {ImGuiCol_FrameBgHovered, kHovered},
      {ImGuiCol_FrameBgActive, kHovered},
      {ImGuiCol_Button, kControlColor},
      {ImGuiCol_ButtonHovered, kHovered},
      {ImGuiCol_ButtonActive, kPressed},
      {ImGuiCol_Header, kControlColor},
      {ImGuiCol_HeaderHovered, kHovered},
      {ImGuiCol_HeaderActive, kPressed},
      {ImGuiCol_SliderGrab, IM_COL32(84, 221, 178, 150)},
      {ImGuiCol_SliderGrabActive, IM_COL32(84, 221, 178, 220)},
      {ImGuiCol_CheckMark, kAccentColor},
      {ImGuiCol_TextSelectedBg, kChosenColor},
      {ImGuiCol_ScrollbarBg, kNone},
      {ImGuiCol_ScrollbarGrab, kPressed},
      {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 140)},
  });
  for (const auto& [role, color] : colors) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(color);
}

}  // namespace

void apply_theme(float scale, float density) {
  design_unit = scale / density;
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();  // or else the sizes that are not set here would be scaled twice
  load_fonts(scale, density);
  style.WindowPadding = {16, 12};
  style.FramePadding = {9, 4};
  style.ItemSpacing = {6, 6};
  style.ItemInnerSpacing = {4, 4};
  style.FrameRounding = style.GrabRounding = 5;
  style.PopupRounding = 6;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 8;
  style.DisabledAlpha = 0.4F;
  style.GrabMinSize = 9;
  style.ScaleAllSizes(design_unit);
  style.WindowMinSize = {1, 1};
  set_colors(style);
}

float scaled(float design_units) { return std::round(design_units * design_unit); }

UseFont::UseFont(Font font) {
  ImFont* face = ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
#if IMGUI_VERSION_NUM < 19200
  ImGui::PushFont(face);
#else
  ImGui::PushFont(face, scaled(kFaces.at(static_cast<std::size_t>(font)).size));
#endif
}

}  // namespace kernelscope
