#include <algorithm>
#include <cmath>

#include "app/ui/parts.h"

namespace kernelscope {
namespace {

using enum Command::Kind;

constexpr float kZoomPerNotch = 1.2F;
constexpr float kSplitGrip = 14;
constexpr float kDragThreshold = 4;

/// The mouse over the view, in ImGui's units from the view's corner.
struct Mouse {
  ImVec2 position;
  ImVec2 pressed_at;
  ImVec2 moved;  // zero unless dragging
  bool is_left = false;
  bool is_click = false;
  float zoom = 1;

  [[nodiscard]] bool is_dragging() const { return moved.x != 0 || moved.y != 0; }
};

/// Reads the mouse for ImGui's last item, which must cover the view.
Mouse read_mouse(Area view) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto within = [&](ImVec2 point) { return ImVec2(point.x - view.corner.x, point.y - view.corner.y); };
  const float threshold = scaled(kDragThreshold);
  const bool has_travelled = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > threshold * threshold;
  Mouse mouse{.position = within(io.MousePos), .pressed_at = within(io.MouseClickedPos[ImGuiMouseButton_Left])};
  mouse.is_left = ImGui::IsMouseDown(ImGuiMouseButton_Left);
  mouse.is_click = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !has_travelled;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && (has_travelled || !mouse.is_left)) {
    mouse.moved = io.MouseDelta;
  }
  if (ImGui::IsItemHovered()) mouse.zoom = std::pow(kZoomPerNotch, io.MouseWheel);
  return mouse;
}

void edit(const char* name, float value, Range range, Commands& commands) {
  commands.push_back({kEdit, name, std::clamp(widen(value), range.min, range.max)});
}

void move_camera(const Camera& before, const Mouse& mouse, Area view, Commands& commands) {
  const bool is_shifted = mouse.is_left && ImGui::GetIO().KeyShift;
  if (mouse.is_click || (is_shifted && mouse.is_dragging())) {
    commands.push_back({.kind = kPoint,
                        .pointer = {.gesture = mouse.is_click ? Pointer::Gesture::kClick : Pointer::Gesture::kShiftDrag,
                                    .x = mouse.position.x / view.size.x,
                                    .y = mouse.position.y / view.size.y,
                                    .moved_x = mouse.moved.x / view.size.x,
                                    .moved_y = mouse.moved.y / view.size.y}});
    return;
  }
  if (before.eye == before.target) return;
  Camera camera = mouse.zoom != 1 ? before.zoomed(mouse.zoom) : before;
  if (mouse.is_dragging()) {
    const float right = mouse.moved.x / view.size.y;
    const float down = mouse.moved.y / view.size.y;
    camera = mouse.is_left ? camera.orbited(right, down) : camera.panned(right, down);
  }
  if (camera.eye != before.eye) commands.push_back({kEdit, "eye", widen(camera.eye) + camera.origin});
  if (camera.target != before.target) commands.push_back({kEdit, "target", widen(camera.target) + camera.origin});
}

/// Returns whether the mouse is holding the split.
bool drag_split(float split, const Mouse& mouse, Area view, Commands& commands) {
  const auto is_near = [&](ImVec2 point) { return std::abs(point.x - (split * view.size.x)) < scaled(kSplitGrip); };
  bool& is_held = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("split is held"));
  if (ImGui::IsItemActivated()) is_held = mouse.is_left && is_near(mouse.pressed_at);
  if (!ImGui::IsItemActive()) is_held = false;
  if (is_held || (ImGui::IsItemHovered() && is_near(mouse.position))) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (is_held && mouse.is_dragging()) edit("split", mouse.position.x / view.size.x, {0, 1}, commands);
  return is_held;
}

void pan_and_zoom(const Status& status, const Mouse& mouse, Area view, Commands& commands) {
  const Runner& runner = *status.runner;
  const Framing& framing = runner.framing();
  const Layer& image = runner.canvas().layer(LayerKind::kImage);
  const bool has_split = runner.canvas().layer(LayerKind::kOriginal).is_shown();
  if (!image.is_shown() || (has_split && drag_split(framing.split, mouse, view, commands))) return;
  const bool is_kernels_drag = mouse.is_left && status.is_live;
  if (is_kernels_drag || (mouse.zoom == 1 && !mouse.is_dragging())) return;

  const Size subject = runner.canvas().subject();
  const float scale = framing.place(subject, runner.frame().size).scale / ImGui::GetIO().DisplayFramebufferScale.x;
  const auto zoom = static_cast<float>(std::clamp<double>(framing.zoom * mouse.zoom, kZoomRange.min, kZoomRange.max));
  // The point under the mouse stays under it.
  const float growth = 1 - (framing.zoom / zoom);
  const ImVec2 shift(((mouse.position.x - (view.size.x / 2)) * growth) - mouse.moved.x,
                     ((mouse.position.y - (view.size.y / 2)) * growth) - mouse.moved.y);
  edit("zoom", zoom, kZoomRange, commands);
  edit("center-x", framing.center_x + (shift.x / (scale * static_cast<float>(subject.width))), {0, 1}, commands);
  edit("center-y", framing.center_y + (shift.y / (scale * static_cast<float>(subject.height))), {0, 1}, commands);
}

void follow_cursor(const Runner& runner, const Mouse& mouse, Area view, Commands& commands) {
  Cursor cursor = runner.frame().cursor;
  cursor.is_pressed = mouse.is_left && ImGui::IsItemActive();
  if (ImGui::IsItemHovered() || cursor.is_pressed) {
    cursor.x = mouse.position.x / view.size.x;
    cursor.y = mouse.position.y / view.size.y;
    if (runner.canvas().layer(LayerKind::kImage).is_shown() && !runner.camera()) {
      const Size subject = runner.canvas().subject();
      const Size pixels = runner.frame().size;
      const Placement place = runner.framing().place(subject, pixels);
      cursor.x = ((cursor.x * static_cast<float>(pixels.width)) - place.left) /
                 (place.scale * static_cast<float>(subject.width));
      cursor.y = ((cursor.y * static_cast<float>(pixels.height)) - place.top) /
                 (place.scale * static_cast<float>(subject.height));
    }
  }
  if (cursor != runner.frame().cursor) commands.push_back({.kind = kMoveCursor, .cursor = cursor});
}

}  // namespace

void handle_gestures(const Status& status, Area view, Commands& commands) {
  const Runner& runner = *status.runner;
  ImGui::SetCursorScreenPos(view.corner);
  ImGui::InvisibleButton(
      "view", view.size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  const Mouse mouse = read_mouse(view);
  follow_cursor(runner, mouse, view, commands);
  if (const std::optional<Camera> camera = runner.camera()) {
    move_camera(*camera, mouse, view, commands);
  } else {
    pan_and_zoom(status, mouse, view, commands);
  }
}

}  // namespace kernelscope
