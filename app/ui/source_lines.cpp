#include "app/ui/source_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace kernelscope {
namespace {

// In the order of Syntax.
constexpr std::array kSyntaxColors{kTextColor,
                                   IM_COL32(201, 156, 255, 255),
                                   IM_COL32(111, 208, 232, 255),
                                   kAccentColor,
                                   IM_COL32(143, 178, 255, 255),
                                   IM_COL32(255, 179, 128, 255),
                                   IM_COL32(185, 220, 130, 255),
                                   IM_COL32(127, 139, 163, 255),
                                   IM_COL32(201, 156, 255, 255)};
constexpr ImU32 kHeatColor = IM_COL32(190, 100, 20, 255);
constexpr float kCodeInset = 8;
constexpr float kRemarkPadding = 5;

/// One row of a wrapped line.
struct Row {
  std::size_t indent;
  std::string_view text;
};

/// Breaks after a space where it can. Later rows are indented, so that the code keeps its shape.
std::vector<Row> rows_of(std::string_view line, std::size_t columns) {
  const std::size_t hanging = std::min(std::min(line.find_first_not_of(' '), columns) + 3, columns / 2);
  std::vector<Row> rows;
  do {
    const std::size_t indent = rows.empty() ? 0 : hanging;
    std::size_t length = columns - indent;
    if (length < line.size()) {
      const std::size_t space = line.rfind(' ', length);
      if (space != std::string_view::npos && space > length / 2) length = space + 1;
      while (length < line.size() && (line[length] & 0xC0) == 0x80) ++length;  // a character stays whole
    }
    rows.push_back({indent, line.substr(0, length)});
    line.remove_prefix(rows.back().text.size());
  } while (!line.empty());
  return rows;
}

void draw_text(std::string_view text, ImVec2 corner, ImU32 color, float wrap_width = 0) {
  ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), corner, color, text.data(),
                                      text.data() + text.size(), wrap_width);
}

/// A remark below its line.
class RemarkBox {
 public:
  RemarkBox(const Remark& remark, float width) : color_(color_of(remark.level)), width_(width) {
    const std::string place = remark.place.line == 0 && !remark.place.name.empty() ? remark.place.name + ": " : "";
    add(fmt::format("{}{}: {}", place, remark.kind, remark.text), color_);
    if (!remark.detail.empty()) add(remark.detail, kDimColor);
    for (const auto& [target, text] : remark.links)
      add(target.name.empty() ? text : fmt::format("{}: {}", target.name, text), kTextColor, target);
    if (!remark.remedy.empty()) add("Remedy: " + remark.remedy, kAccentColor);
  }

  /// The height, including the space around the box.
  [[nodiscard]] float height() const { return text_height_ + (4 * scaled(kRemarkPadding)); }

  /// Returns where the link under the mouse leads, if there is one.
  [[nodiscard]] std::optional<SourcePlace> draw(ImVec2 corner) const {
    const UseFont use(Font::kSmall);
    const float padding = scaled(kRemarkPadding);
    const float bottom = corner.y + height() - padding;
    ImDrawList* list = ImGui::GetWindowDrawList();
    list->AddRectFilled({corner.x, corner.y + padding}, {corner.x + width_, bottom}, faded(color_, 22));
    list->AddRectFilled({corner.x, corner.y + padding}, {corner.x + scaled(2), bottom}, color_);
    std::optional<SourcePlace> hovered;
    ImVec2 at(corner.x + (2 * padding), corner.y + (2 * padding));
    for (const Part& part : parts_) {
      const bool is_hovered = part.target.line != 0 && ImGui::IsWindowHovered() &&
                              ImGui::IsMouseHoveringRect(at, {at.x + part.size.x, at.y + part.size.y});
      if (is_hovered) hovered = part.target;
      draw_text(part.text, at, is_hovered ? kBlueColor : part.color, wrap_width());
      at.y += part.size.y + scaled(2);
    }
    return hovered;
  }

 private:
  struct Part {
    std::string text;
    ImU32 color;
    SourcePlace target;
    ImVec2 size;
  };

  [[nodiscard]] float wrap_width() const { return width_ - (4 * scaled(kRemarkPadding)); }

  void add(const std::string& text, ImU32 color, const SourcePlace& target = {}) {
    const UseFont use(Font::kSmall);
    const std::string rows = wrapped(text, wrap_width());
    const ImVec2 size = ImGui::CalcTextSize(rows.c_str(), nullptr, false, wrap_width());
    text_height_ += size.y + (parts_.empty() ? 0 : scaled(2));
    parts_.push_back({rows, color, target, size});
  }

  ImU32 color_;
  float width_;
  float text_height_ = 0;
  std::vector<Part> parts_;
};

std::span<const Remark> remarks_at(const AnnotatedFile& file, int number, std::span<const Remark> unplaced) {
  if (number == 0) return unplaced;
  const auto found = file.lines.find(number);
  return found != file.lines.end() ? found->second.remarks : std::span<const Remark>();
}

}  // namespace

ImU32 color_of(Remark::Level level) {
  constexpr std::array kColors{kErrorColor, kAmberColor, kAmberColor, kBlueColor};
  return kColors.at(static_cast<std::size_t>(level));
}

void SourceLines::lay_out(const AnnotatedFile& file, std::span<const Remark> unplaced, float width) {
  constexpr std::size_t kMinDigits = 3;
  constexpr float kMinColumns = 8;
  const float letter = text_width("0");
  const std::size_t digits = std::max(std::to_string(file.text.line_count()).size(), kMinDigits);
  width_ = width;
  gutter_ = (letter * static_cast<float>(digits)) + (2 * scaled(kCodeInset));
  row_height_ = ImGui::GetTextLineHeight() + scaled(1);
  columns_ = static_cast<std::size_t>(std::max((width - gutter_) / letter, kMinColumns));
  tops_.clear();
  float y = 0;
  for (int number = 0; number <= file.text.line_count(); ++number) {
    tops_.push_back(y);
    y += number == 0 ? scaled(6) : row_height_ * static_cast<float>(rows_of(file.text.line(number), columns_).size());
    for (const Remark& remark : remarks_at(file, number, unplaced)) y += RemarkBox(remark, width - gutter_).height();
  }
  tops_.push_back(y);
}

int SourceLines::line_at(float y) const {
  return static_cast<int>(std::ranges::upper_bound(tops_, std::max(y, 0.0F)) - tops_.begin()) - 1;
}

void SourceLines::scroll(float height) {
  const std::optional<int> line = std::exchange(to_reveal_, std::nullopt);
  if (!line || *line + 1 >= std::ssize(tops_)) return;
  const float top = tops_[*line];
  const float bottom = tops_[*line + 1];
  const float spare_height = std::max(height - (bottom - top), 0.0F);
  // What leads up to a line says more about it than what follows.
  ImGui::SetScrollY(std::max(
      may_stay_ ? std::clamp(ImGui::GetScrollY(), top - spare_height, top) : top - (0.75F * spare_height), 0.0F));
}

void SourceLines::draw_line(const AnnotatedFile& file, int number, bool is_selected, ImVec2 corner) const {
  const std::vector<Row> rows = rows_of(file.text.line(number), columns_);
  const ImVec2 end(corner.x + width_, corner.y + (row_height_ * static_cast<float>(rows.size())));
  ImDrawList* list = ImGui::GetWindowDrawList();
  if (is_selected) list->AddRectFilled(corner, end, kControlColor);
  ImU32 number_color = is_selected ? kTextColor : faded(kDimColor, 150);
  if (const auto found = file.lines.find(number); found != file.lines.end()) {
    const AnnotatedLine& line = found->second;
    if (!line.remarks.empty() && line.remarks.front().level != Remark::Level::kHint)
      list->AddRectFilled(corner, end, faded(color_of(line.remarks.front().level), 30));
    if (line.heat > 0) {
      const float length = std::max(static_cast<float>(line.heat) * (gutter_ - scaled(kCodeInset / 2)), scaled(2));
      list->AddRectFilled({corner.x, corner.y + scaled(1)}, {corner.x + length, corner.y + row_height_}, kHeatColor);
      number_color = kTextColor;
    }
  }
  const std::string digits = std::to_string(number);
  draw_text(digits, {corner.x + gutter_ - scaled(1.5F * kCodeInset) - text_width(digits), corner.y}, number_color);

  const std::vector<Token> tokens = file.text.tokens(number);
  for (const Row& row : rows) {
    float x = corner.x + gutter_ + (static_cast<float>(row.indent) * text_width(" "));
    for (const Token& token : tokens) {
      const auto* const first = std::max(token.text.data(), row.text.data());
      const auto* const last = std::min(std::to_address(token.text.end()), std::to_address(row.text.end()));
      if (first >= last) continue;
      draw_text({first, last}, {x, corner.y}, kSyntaxColors.at(static_cast<std::size_t>(token.syntax)));
      x += text_width({first, last});
    }
    corner.y += row_height_;
  }
}

std::optional<SourceLines::Click> SourceLines::draw(const AnnotatedFile& file, int file_index,
                                                    std::span<const Remark> unplaced, int selected, Area area) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kCodeColor);
  const Pane pane("source lines", area, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  const UseFont use(Font::kCode);
  const float width = ImGui::GetContentRegionAvail().x;
  if (width != width_ || row_height_ != ImGui::GetTextLineHeight() + scaled(1)) lay_out(file, unplaced, width);
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  ImGui::Dummy({width, tops_.back() + row_height_});
  scroll(area.size.y);

  std::optional<SourcePlace> link;
  const int last = std::min(line_at(ImGui::GetScrollY() + area.size.y), file.text.line_count());
  for (int number = line_at(ImGui::GetScrollY()); number <= last; ++number) {
    if (number > 0) draw_line(file, number, number == selected, {origin.x, origin.y + tops_[number]});
    float bottom = origin.y + tops_[number + 1];
    for (const Remark& remark : std::views::reverse(remarks_at(file, number, unplaced))) {
      const RemarkBox box(remark, width - gutter_);
      bottom -= box.height();
      if (const std::optional<SourcePlace> hovered = box.draw({origin.x + gutter_, bottom})) link = hovered;
    }
  }
  if (link) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return std::nullopt;
  // The first click may have scrolled the lines, or put its counters under the mouse.
  const std::optional<SourcePlace> first = std::exchange(last_clicked_, std::nullopt);
  if (first && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return Click{*first, true};
  const int number = line_at(ImGui::GetMousePos().y - origin.y);
  if (!ImGui::IsItemHovered() || (!link && (number < 1 || number > file.text.line_count()))) return std::nullopt;
  last_clicked_ = link.value_or(SourcePlace{.file = file_index, .line = number});
  return Click{*last_clicked_};
}

}  // namespace kernelscope
