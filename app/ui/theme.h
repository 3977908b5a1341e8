// Colors, fonts and sizes.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace kernelscope {

inline constexpr ImU32 kPanelColor = IM_COL32(19, 23, 32, 255);
inline constexpr ImU32 kCardColor = IM_COL32(19, 23, 32, 215);
inline constexpr ImU32 kCodeColor = IM_COL32(13, 16, 23, 255);
inline constexpr ImU32 kControlColor = IM_COL32(33, 39, 53, 255);
inline constexpr ImU32 kRuleColor = IM_COL32(42, 49, 66, 255);
inline constexpr ImU32 kTextColor = IM_COL32(228, 233, 242, 255);
inline constexpr ImU32 kDimColor = IM_COL32(146, 156, 176, 255);
inline constexpr ImU32 kAccentColor = IM_COL32(84, 221, 178, 255);
inline constexpr ImU32 kChosenColor = IM_COL32(30, 98, 88, 255);
inline constexpr ImU32 kAmberColor = IM_COL32(255, 190, 92, 255);
inline constexpr ImU32 kBlueColor = IM_COL32(122, 162, 255, 255);
inline constexpr ImU32 kErrorColor = IM_COL32(255, 122, 122, 255);

/// `alpha` is from 0 to 255.
constexpr ImU32 faded(ImU32 color, ImU32 alpha) { return (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, alpha); }

enum class Font : std::uint8_t { kBody, kSmall, kStrong, kLarge, kCode };

/// Styles the current ImGui context. Call it between frames; the arguments are as for Gui.
void apply_theme(float scale, float density);

/// Converts design units, which are pixels at a scale of 1, to ImGui's units.
float scaled(float design_units);

/// Text is in this font for as long as it lives.
class UseFont {
 public:
  explicit UseFont(Font font);
  ~UseFont() { ImGui::PopFont(); }
  UseFont(const UseFont&) = delete;
  UseFont& operator=(const UseFont&) = delete;
};

}  // namespace kernelscope
