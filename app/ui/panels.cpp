#include "app/ui/panels.h"

#include <cmath>

#include "app/ui/keys.h"
#include "app/ui/parts.h"

namespace kernelscope {
namespace {

constexpr float kSidebarWidth = 328;
constexpr float kToolbarHeight = 48;
constexpr float kPerformanceHeight = 84;
constexpr float kSmallestView = 160;

constexpr float kNoticeSeconds = 5;
constexpr float kErrorSeconds = 20;

}  // namespace

Viewport Panels::view_within(const Viewport& whole, float scale) const {
  const auto pixels = [scale](float design_units) { return static_cast<int>(std::lround(design_units * scale)); };
  const Size size{whole.size.width - pixels(kSidebarWidth),
                  whole.size.height - pixels(kToolbarHeight) - pixels(kPerformanceHeight)};
  if (!shows_panels_ || std::min(size.width, size.height) < pixels(kSmallestView)) return whole;
  return {.framebuffer = whole.framebuffer, .x = pixels(kSidebarWidth), .y = pixels(kPerformanceHeight), .size = size};
}

Commands Panels::draw(const Status& status, const Viewport& whole, const Viewport& view) {
  const auto units = [](int pixels) { return static_cast<float>(pixels) / ImGui::GetIO().DisplayFramebufferScale.x; };
  const float height = units(whole.size.height);
  const Area area{{units(view.x), height - units(view.y + view.size.height)},
                  {units(view.size.width), units(view.size.height)}};
  const bool has_panels = view.size != whole.size;

  Commands commands;
  if (has_panels) {
    const float bottom = area.corner.y + area.size.y;
    const Area spare = draw_sidebar(status, {{0, 0}, {area.corner.x, height}}, commands);
    draw_readouts(*status.readouts, spare, area);
    draw_toolbar(status, {{area.corner.x, 0}, {area.size.x, area.corner.y}}, commands);
    draw_performance(status, {{area.corner.x, bottom}, {area.size.x, height - bottom}});
  }
  {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const Pane pane("view", area,
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    handle_gestures(*status.runner, area, commands);
    draw_image_overlay(*status.runner, area);
  }
  draw_cards(status, area);
  dialog_.draw(commands);
  return commands;
}

void Panels::draw_cards(const Status& status, const Area& view) {
  draw_problem(status.runner->source_problem(), view);
  if (shows_help_) draw_help(status, view);
  if (notice_seconds_left_ > 0) {
    draw_notice(notice_, view);
    notice_seconds_left_ -= ImGui::GetIO().DeltaTime;
  }
}

std::optional<Command> Panels::press(const KeyPress& key, std::span<const DemoInfo> demos) {
  if (dialog_.is_open()) {
    if (is_escape(key)) dialog_.close();
    if (is_enter(key) && !key.is_repeat) dialog_.confirm();
    return std::nullopt;
  }
  return ImGui::GetIO().WantTextInput ? std::nullopt : command_for(key, demos);
}

bool Panels::execute(const Command& command, const DemoInfo& demo) {
  using enum Command::Kind;
  switch (command.kind) {
    case kTogglePanels: shows_panels_ = !shows_panels_; break;
    case kToggleHelp: shows_help_ = !shows_help_; break;
    case kAskOpen: dialog_.ask_to_open(); break;
    case kAskSavePreset: dialog_.ask_to_save(kSavePreset, demo.name + ".json"); break;
    case kAskSaveSource: dialog_.ask_to_save(kSaveSource, "my-kernel.cu"); break;
    case kDismiss:
      shows_help_ = false;
      notice_seconds_left_ = 0;
      break;
    default: return false;
  }
  return true;
}

void Panels::show(Notice notice) {
  notice_seconds_left_ = notice.tone == Notice::Tone::kError ? kErrorSeconds : kNoticeSeconds;
  notice_ = std::move(notice);
}

}  // namespace kernelscope
