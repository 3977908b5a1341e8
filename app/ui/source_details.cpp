#include "app/ui/source_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/report/warp_picture.h"

namespace kernelscope {
namespace {

/// Puts the next item beside the last, if it fits there.
void continue_row(float width, float gap) {
  if (ImGui::GetItemRectMax().x + gap + width <= ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x)
    ImGui::SameLine(0, gap);
}

/// Puts as many figures in each row as fit. Their notes are tooltips.
void draw_figures(std::span<const CounterFigure> figures) {
  const UseFont use(Font::kSmall);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(5), scaled(3)});
  for (const CounterFigure& each : figures) {
    const std::string value = each.unit.empty() ? each.value : each.value + " " + each.unit;
    if (&each != figures.data()) continue_row(text_width(each.name + value) + scaled(5), scaled(18));
    ImGui::BeginGroup();
    label(each.name, kDimColor, Font::kSmall);
    ImGui::SameLine();
    label(value, each.is_poor ? kAmberColor : kTextColor, Font::kSmall);
    ImGui::EndGroup();
    if (!each.note.empty()) tooltip(each.note);
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

void draw_warp(const WarpPicture& picture) {
  const std::array colors{kRuleColor, kAccentColor, faded(kErrorColor, 85), kErrorColor};
  label(picture.title, kTextColor, Font::kSmall);
  ImGui::SameLine();
  label(picture.caption, picture.is_wasteful ? kAmberColor : kAccentColor, Font::kSmall);
  const UseFont use(Font::kSmall);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(WarpPicture::kHeight));
  ImGui::Dummy(size);
  const auto at = [&](float x, float y) { return ImVec2(corner.x + std::round(x * size.x), corner.y + scaled(y)); };
  ImDrawList* list = ImGui::GetWindowDrawList();
  for (const auto& [from_x, from_y, to_x, to_y] : picture.threads)
    list->AddLine(at(from_x, from_y), at(to_x, to_y), faded(kAccentColor, 140), std::max(scaled(1), 1.0F));
  for (const auto& [color, left, top, right, bottom] : picture.boxes) {
    const ImVec2 start = at(left, top);
    const ImVec2 end = at(right, bottom);
    list->AddRectFilled(start, {std::max(end.x, start.x + 1), end.y}, colors.at(static_cast<std::size_t>(color)));
  }
  // In a narrow view the labels at the ends give way to the ones in the middle.
  const bool is_narrow = size.x < scaled(400);
  for (const auto& [x, top, pivot, text] : picture.labels) {
    if (is_narrow && pivot != 0.5F) continue;
    const ImVec2 anchor = at(x, top);
    list->AddText({anchor.x - (pivot * text_width(text)), anchor.y}, kDimColor, text.c_str());
  }
}

std::optional<SourcePlace> draw_kernels(std::span<const KernelSummary> kernels) {
  std::optional<SourcePlace> clicked;
  for (const KernelSummary& kernel : kernels) {
    paragraph(kernel.name, kTextColor, Font::kCode);
    for (const Remark& hint : kernel.hints) {
      const UseFont use(Font::kSmall);
      const std::string text = hint.place.name.empty() ? hint.text : hint.place.name + " " + hint.text;
      paragraph(wrapped(text, ImGui::GetContentRegionAvail().x), kBlueColor);
      if (hint.place.line == 0) continue;
      if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
      if (ImGui::IsItemClicked()) clicked = hint.place;
    }
    draw_figures(kernel.figures);
  }
  paragraph(kCountsAreNoTimes);
  return clicked;
}

void draw_counters(std::span<const KernelSummary> kernels) {
  paragraph(kCountersOfALaunch);
  for (const KernelSummary& kernel : kernels) {
    paragraph(kernel.name, kTextColor, Font::kCode);
    draw_figures(kernel.counters);
  }
}

}  // namespace

void SourceDetails::show(Tab tab) {
  tab_ = tab;
  access_.reset();
}

void SourceDetails::draw_line(const AnnotatedLine& line) {
  const std::vector<emulator::WarpAccess>& accesses = line.profile.accesses;
  const std::size_t shown = access_ && *access_ < accesses.size() ? *access_ : most_wasteful(accesses);
  for (std::size_t i = 0; accesses.size() > 1 && i < accesses.size(); ++i) {
    const std::string title = title_of(accesses[i]);
    continue_row(text_width(title) + scaled(18), scaled(i == 0 ? 18 : 2));
    if (chip(title.c_str(), i == shown)) access_ = i;
  }
  std::vector<CounterFigure> figures = figures_of(line.profile.counters);
  figures.insert(figures.begin(), {"Cost", percent_of(line.share), "of all lines",
                                   "It counts the PTX's instructions, sectors and wavefronts, and is not a time"});
  draw_figures(figures);
  if (!accesses.empty()) draw_warp(picture_of(accesses[shown]));
}

std::optional<SourcePlace> SourceDetails::draw(const Annotations& annotations, const AnnotatedLine* line, int number,
                                               Area area) {
  const Pane pane("source details", area, ImGuiWindowFlags_None);
  const bool has_counters = line != nullptr && line->share > 0;
  const Tab shown = tab_ == Tab::kLine && !has_counters ? Tab::kFolded : tab_;
  const auto tab = [&](const std::string& name, Tab which) {
    if (chip(name.c_str(), shown == which)) show(shown == which ? Tab::kFolded : which);
  };
  {
    const UseFont use(Font::kSmall);
    tab("Kernels", Tab::kKernels);
    ImGui::SameLine(0, scaled(2));
    tab("Counters", Tab::kCounters);
    ImGui::SameLine(0, scaled(has_counters ? 2 : 12));
    if (has_counters) {
      tab(fmt::format("Line {}", number), Tab::kLine);
    } else {
      label("Or click a line with a bar", kDimColor, Font::kSmall);
    }
    if (shown == Tab::kLine) draw_line(*line);
  }
  if (shown == Tab::kCounters) draw_counters(annotations.kernels);
  const std::optional<SourcePlace> clicked = shown == Tab::kKernels ? draw_kernels(annotations.kernels) : std::nullopt;
  height_ = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + ImGui::GetStyle().WindowPadding.y;
  return clicked;
}

}  // namespace kernelscope
