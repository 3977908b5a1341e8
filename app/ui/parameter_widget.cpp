#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kLabelWidth = 88;
constexpr std::size_t kMaxChips = 3;
constexpr std::size_t kMaxChipLength = 8;

ImGuiSliderFlags slider_flags(const Parameter& parameter) {
  return ImGuiSliderFlags_AlwaysClamp | (parameter.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
}

/// ImGui would print a slider's value in the middle, where the handle can hide it. So the sliders' formats begin with
/// "##", which prints nothing, and this prints the value at the end that is farther from the handle. The slider is part
/// `part` of the `parts` that the last item has side by side.
void draw_slider_value(const Parameter& parameter, Range range, double value, const std::string& text, int part = 0,
                       int parts = 1) {
  if (ImGui::IsItemActive() && ImGui::GetIO().WantTextInput) return;
  const double near_zero = parameter.type == Parameter::Type::kInteger ? 0.1 : 1e-4;
  const bool is_logarithmic = parameter.is_logarithmic && range.min >= 0;
  const double middle =
      is_logarithmic ? std::sqrt((range.min > 0 ? range.min : near_zero) * range.max) : (range.min + range.max) / 2;
  constexpr std::size_t kMaxLengthInBodyFont = 8;
  const UseFont use(text.size() > kMaxLengthInBodyFont ? Font::kSmall : Font::kBody);
  const ImVec2 padding(scaled(6), (ImGui::GetItemRectSize().y - ImGui::GetFontSize()) / 2);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float pitch = (ImGui::GetItemRectSize().x + gap) / static_cast<float>(parts);
  const float left = ImGui::GetItemRectMin().x + (pitch * static_cast<float>(part));
  const float x = value > middle ? left + padding.x : left + pitch - gap - padding.x - text_width(text);
  ImGui::GetWindowDrawList()->AddText({std::round(x), std::round(ImGui::GetItemRectMin().y + padding.y)},
                                      ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
}

std::optional<Value> integer_widget(const Parameter& parameter) {
  auto value = static_cast<ImS64>(std::get<double>(parameter.value()));
  const auto low = static_cast<ImS64>(parameter.range.min);
  const auto high = static_cast<ImS64>(parameter.range.max);
  const bool changed =
      ImGui::SliderScalar("##", ImGuiDataType_S64, &value, &low, &high, "##%lld", slider_flags(parameter));
  draw_slider_value(parameter, parameter.range, static_cast<double>(value), std::to_string(value));
  return changed ? std::optional<Value>(static_cast<double>(value)) : std::nullopt;
}

std::optional<Value> number_widget(const Parameter& parameter) {
  double value = std::get<double>(parameter.value());
  const Range range = parameter.slider_range();
  // ImGui's logarithmic sliders stop at as many decimal places as their format has digits.
  const bool goes_lower = parameter.is_logarithmic && range.min > 0 && range.min < 1e-4;
  const bool changed = ImGui::SliderScalar("##", ImGuiDataType_Double, &value, &range.min, &range.max,
                                           goes_lower ? "##%.15g" : "##%.4g", slider_flags(parameter));
  draw_slider_value(parameter, range, value, fmt::format("{:.4g}", value));
  if (!changed) return std::nullopt;
  if (goes_lower) value = std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
  return std::clamp(value, range.min, range.max);
}

std::optional<Value> choice_widget(const Parameter& parameter, float width) {
  const auto current = std::get<std::string>(parameter.value());
  const std::vector<std::string>& choices = parameter.choices;
  std::optional<Value> picked;
  if (choices.size() <= kMaxChips && std::ranges::max(choices, {}, &std::string::size).size() <= kMaxChipLength) {
    const UseFont use(Font::kSmall);
    const float gap = scaled(2);
    const float each = ((width + gap) / static_cast<float>(choices.size())) - gap;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y + (scaled(1) / 2)});
    for (const std::string& choice : choices) {
      if (&choice != choices.data()) ImGui::SameLine(0, gap);
      if (chip(choice.c_str(), choice == current, each)) picked = choice;
    }
    ImGui::PopStyleVar();
  } else if (ImGui::BeginCombo("##", current.c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const std::string& choice : choices) {
      if (ImGui::Selectable(choice.c_str(), choice == current)) picked = choice;
      if (choice == current) ImGui::SetItemDefaultFocus();  // a long list opens there
    }
    ImGui::EndCombo();
  }
  return picked;
}

std::optional<Value> vector_widget(const Parameter& parameter) {
  constexpr float kDragSpeed = 0.02F;
  const auto value = std::get<Vec3d>(parameter.value());
  const auto clamped = [&](double part) { return std::clamp(part, parameter.range.min, parameter.range.max); };
  if (parameter.type == Parameter::Type::kColor) {
    Vec3f color = value.as<float>();
    if (!ImGui::ColorEdit3("##", &color.x,
                           ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_NoInputs))
      return std::nullopt;
    return Vec3d{clamped(widen(color.x)), clamped(widen(color.y)), clamped(widen(color.z))};
  }
  std::array parts{value.x, value.y, value.z};
  if (!ImGui::DragScalarN("##", ImGuiDataType_Double, parts.data(), 3, kDragSpeed, nullptr, nullptr, "%.2f"))
    return std::nullopt;
  return Vec3d{clamped(parts[0]), clamped(parts[1]), clamped(parts[2])};
}

std::optional<Value> interval_widget(const Parameter& parameter) {
  const auto before = std::get<Range>(parameter.value());
  std::array ends{before.min, before.max};
  const Range range = parameter.slider_range();
  const bool changed = ImGui::SliderScalarN("##", ImGuiDataType_Double, ends.data(), 2, &range.min, &range.max,
                                            "##%.4g", slider_flags(parameter));
  for (const int end : {0, 1})
    draw_slider_value(parameter, range, ends.at(end), fmt::format("{:.4g}", ends.at(end)), end, 2);
  if (!changed) return std::nullopt;
  return Range{std::min(ends[0], before.max), std::max(ends[1], before.min)};  // each end stops at the other
}

std::optional<Value> text_widget(const Parameter& parameter) {
  constexpr std::size_t kMaxTextBytes = 512;
  std::array<char, kMaxTextBytes> text{};
  std::get<std::string>(parameter.value()).copy(text.data(), text.size() - 1);
  // An empty field is usually on its way to something else, so it changes nothing.
  const bool changed = ImGui::InputText("##", text.data(), text.size());
  if (changed && text[0] != 0) return std::string(text.data());
  return std::nullopt;
}

std::optional<Value> widget(const Parameter& parameter, float width) {
  ImGui::SetNextItemWidth(width);
  switch (parameter.type) {
    case Parameter::Type::kInteger: return integer_widget(parameter);
    case Parameter::Type::kNumber: return number_widget(parameter);
    case Parameter::Type::kChoice: return choice_widget(parameter, width);
    case Parameter::Type::kInterval: return interval_widget(parameter);
    case Parameter::Type::kText: return text_widget(parameter);
    default: return vector_widget(parameter);
  }
}

}  // namespace

void draw_parameter(const Parameter& parameter, float row_width, Commands& commands) {
  const std::string help = fmt::format("{}\n--{}: {}", parameter.help, parameter.name, parameter.allowed());
  const float left = ImGui::GetCursorPosX();
  const float reset_width = ImGui::GetFrameHeight();
  const float width = row_width - scaled(kLabelWidth) - reset_width - scaled(2);
  ImGui::PushID(parameter.name.c_str());
  ImGui::AlignTextToFramePadding();
  ImGui::PushClipRect(ImGui::GetCursorScreenPos(), {ImGui::GetCursorScreenPos().x + scaled(kLabelWidth - 4), FLT_MAX},
                      true);
  label(parameter.label(), kDimColor);
  ImGui::PopClipRect();
  tooltip(help);

  ImGui::SameLine(left + scaled(kLabelWidth));
  ImGui::BeginGroup();
  const std::optional<Value> edited = widget(parameter, width);
  ImGui::EndGroup();
  tooltip(help);
  if (edited) commands.push_back({Command::Kind::kEdit, parameter.name, *edited});

  ImGui::SameLine(left + scaled(kLabelWidth) + width + scaled(2));
  const bool is_default = parameter.value() == parameter.default_value();
  ImGui::PushStyleColor(ImGuiCol_Button, kPanelColor);
  ImGui::PushStyleColor(ImGuiCol_Text, is_default ? kRuleColor : kAccentColor);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  if (ImGui::Button("↺", {reset_width, 0})) commands.push_back({Command::Kind::kReset, parameter.name});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  tooltip("Reset to " + to_text(parameter.default_value()));
  ImGui::PopID();
}

}  // namespace kernelscope
