#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kMinLabelledPixelSide = 52;
constexpr float kHandleRadius = 12;
constexpr float kLabelMargin = 12;

struct Pixels {
  std::vector<Rgba8> values;
  bool is_grey = false;
};

Pixels read_pixels(const Canvas& canvas, LayerKind kind, int x, int y, int count) {
  const Layer& layer = canvas.layer(kind);
  const std::size_t row_bytes = layer.bytes / layer.size.height;
  const std::size_t offset = (row_bytes * y) + (layer.element_bytes * x);
  Pixels pixels{.values = std::vector<Rgba8>(count), .is_grey = layer.element_bytes == sizeof(Grey8)};
  if (!pixels.is_grey) {
    canvas.storage().read(kind, offset, std::as_writable_bytes(std::span(pixels.values)));
    return pixels;
  }
  std::vector<Grey8> greys(count);
  canvas.storage().read(kind, offset, std::as_writable_bytes(std::span(greys)));
  std::ranges::transform(greys, pixels.values.begin(), [](Grey8 grey) { return Rgba8{grey, grey, grey, 255}; });
  return pixels;
}

std::string text_of(Rgba8 pixel, bool is_grey, char between) {
  if (is_grey) return std::to_string(pixel.r);
  return fmt::format("{1}{0}{2}{0}{3}", between, pixel.r, pixel.g, pixel.b);
}

/// Text on a dark pill; `pivot` is the part of it that lies at `anchor`.
void draw_tag(const std::string& text, ImVec2 anchor, ImVec2 pivot) {
  const ImVec2 padding(scaled(8), scaled(3));
  const ImVec2 text_size = ImGui::CalcTextSize(text.c_str());
  const ImVec2 size(text_size.x + (2 * padding.x), text_size.y + (2 * padding.y));
  const ImVec2 corner(std::round(anchor.x - (pivot.x * size.x)), std::round(anchor.y - (pivot.y * size.y)));
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, kCardColor, scaled(5));
  list->AddText({corner.x + padding.x, corner.y + padding.y}, kTextColor, text.c_str());
}

/// The image on the screen, in ImGui's units.
class ShownImage {
 public:
  ShownImage(const Runner& runner, Area view)
      : canvas_(&runner.canvas()), view_(view), size_(canvas_->layer(LayerKind::kImage).size) {
    const float density = ImGui::GetIO().DisplayFramebufferScale.x;
    const Placement placement = runner.framing().place(size_, runner.frame().size);
    corner_ = {view.corner.x + (placement.left / density), view.corner.y + (placement.top / density)};
    side_ = placement.scale / density;
    has_split_ = canvas_->layer(LayerKind::kOriginal).is_shown();
    split_ = view.corner.x + (has_split_ ? std::round(runner.framing().split * view.size.x) : 0);
  }

  void label_pixels() const {
    if (side_ < scaled(kMinLabelledPixelSide)) return;
    if (has_split_) label_layer(LayerKind::kOriginal, view_.corner.x, split_);
    label_layer(LayerKind::kImage, split_, view_.corner.x + view_.size.x);
  }

  void draw_split() const {
    if (!has_split_) return;
    ImDrawList* list = ImGui::GetWindowDrawList();
    const float top = std::max(view_.corner.y, corner_.y);
    const float bottom =
        std::min(view_.corner.y + view_.size.y, corner_.y + (side_ * static_cast<float>(size_.height)));
    const ImVec2 center(split_, (top + bottom) / 2);
    list->AddRectFilled({split_ - scaled(1), top}, {split_ + scaled(1), bottom}, kTextColor);
    list->AddCircleFilled(center, scaled(kHandleRadius), kTextColor);
    for (const float side : {-1.0F, 1.0F}) {
      const float base = center.x + (side * scaled(2));
      list->AddTriangleFilled({base, center.y - scaled(4)}, {base + (side * scaled(6)), center.y},
                              {base, center.y + scaled(4)}, kPanelColor);
    }
    draw_tag("before", {split_ - scaled(8), top + scaled(kLabelMargin)}, {1, 0});
    draw_tag("after", {split_ + scaled(8), top + scaled(kLabelMargin)}, {0, 0});
  }

  void describe_pixel_at(ImVec2 mouse) const {
    const int x = column_at(mouse.x);
    const int y = row_at(mouse.y);
    if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return;
    const auto value_in = [&](LayerKind kind) {
      const Pixels pixels = read_pixels(*canvas_, kind, x, y, 1);
      return text_of(pixels.values[0], pixels.is_grey, ' ');
    };
    const std::string before = has_split_ ? value_in(LayerKind::kOriginal) + "  →  " : "";
    draw_tag(fmt::format("({}, {})    {}{}", x, y, before, value_in(LayerKind::kImage)),
             {view_.corner.x + scaled(kLabelMargin), view_.corner.y + view_.size.y - scaled(kLabelMargin)}, {0, 1});
  }

 private:
  [[nodiscard]] int column_at(float x) const { return static_cast<int>(std::floor((x - corner_.x) / side_)); }
  [[nodiscard]] int row_at(float y) const { return static_cast<int>(std::floor((y - corner_.y) / side_)); }

  void label_layer(LayerKind kind, float left, float right) const {
    const float bottom = view_.corner.y + view_.size.y;
    const int first = std::max(column_at(left), 0);
    const int count = std::min(column_at(right) + 1, size_.width) - first;
    if (count <= 0) return;
    ImDrawList* list = ImGui::GetWindowDrawList();
    list->PushClipRect({left, view_.corner.y}, {right, bottom});
    for (int y = std::max(row_at(view_.corner.y), 0); y <= std::min(row_at(bottom), size_.height - 1); ++y) {
      const Pixels row = read_pixels(*canvas_, kind, first, y, count);
      for (int i = 0; i < count; ++i) label_pixel(first + i, y, row.values[i], row.is_grey);
    }
    list->PopClipRect();
  }

  void label_pixel(int x, int y, Rgba8 pixel, bool is_grey) const {
    const ImVec2 from(corner_.x + (side_ * static_cast<float>(x)), corner_.y + (side_ * static_cast<float>(y)));
    const std::string text = text_of(pixel, is_grey, '\n');
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const ImU32 color = grey_of(pixel) > 128 ? IM_COL32(0, 0, 0, 220) : IM_COL32(255, 255, 255, 220);
    ImDrawList* list = ImGui::GetWindowDrawList();
    list->AddRectFilled(from, {from.x + side_, from.y + 1}, IM_COL32(0, 0, 0, 60));
    list->AddRectFilled(from, {from.x + 1, from.y + side_}, IM_COL32(0, 0, 0, 60));
    list->AddText({from.x + ((side_ - size.x) / 2), from.y + ((side_ - size.y) / 2)}, color, text.c_str());
  }

  const Canvas* canvas_;
  Area view_;
  Size size_;
  ImVec2 corner_;
  float side_ = 1;  // of a pixel
  float split_ = 0;
  bool has_split_ = false;
};

}  // namespace

void draw_image_overlay(const Runner& runner, Area view) {
  if (runner.camera() || runner.canvas().is_framed() || !runner.canvas().layer(LayerKind::kImage).is_shown()) return;
  const UseFont use(Font::kSmall);
  const ShownImage image(runner, view);
  image.label_pixels();
  image.draw_split();
  if (ImGui::IsWindowHovered()) image.describe_pixel_at(ImGui::GetIO().MousePos);
}

}  // namespace kernelscope
