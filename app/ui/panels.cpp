#include "app/ui/panels.h"

#include <algorithm>
#include <cmath>

#include "app/ui/failure_view.h"
#include "app/ui/keys.h"
#include "app/ui/parts.h"
#include "app/ui/source_view.h"

namespace kernelscope {
namespace {

constexpr float kSidebarWidth = 328;
constexpr float kToolbarHeight = 48;
constexpr float kPerformanceHeight = 84;
constexpr float kMinViewSide = 160;

constexpr float kNoticeSeconds = 5;
constexpr float kErrorSeconds = 20;

}  // namespace

Panels::Panels() : source_(std::make_unique<SourceView>()) {}
Panels::~Panels() = default;

Viewport Panels::view_within(const Viewport& whole, float scale, const Status& status) {
  const auto pixels = [scale](float design_units) { return static_cast<int>(std::lround(design_units * scale)); };
  Size size{whole.size.width - pixels(kSidebarWidth),
            whole.size.height - pixels(kToolbarHeight) - pixels(kPerformanceHeight)};
  shared_width_ = static_cast<float>(size.width) / scale;
  if (!shows_panels_ || std::min(size.width, size.height) < pixels(kMinViewSide)) return whole;
  // Below a scale of 1, the sliver that the source leaves could round to nothing.
  size.width = std::max(size.width - pixels(source_->width_within(shared_width_, status)), 1);
  return {.framebuffer = whole.framebuffer, .x = pixels(kSidebarWidth), .y = pixels(kPerformanceHeight), .size = size};
}

Commands Panels::draw(const Status& status, const Viewport& whole, const Viewport& view) {
  const auto units = [](int pixels) { return static_cast<float>(pixels) / ImGui::GetIO().DisplayFramebufferScale.x; };
  const float height = units(whole.size.height);
  const Area area{{units(view.x), height - units(view.y + view.size.height)},
                  {units(view.size.width), units(view.size.height)}};
  const bool has_panels = view.size != whole.size;
  const float shared_width = units(whole.size.width - view.x);
  const bool shows_source = view.x + view.size.width < whole.size.width;
  source_->follow(status);

  Commands commands;
  if (has_panels) {
    const float bottom = area.corner.y + area.size.y;
    draw_sidebar(status, {{0, 0}, {area.corner.x, height}}, commands);
    draw_toolbar(status, shows_source, {{area.corner.x, 0}, {shared_width, area.corner.y}}, commands);
    draw_performance(status, {{area.corner.x, bottom}, {shared_width, height - bottom}});
  }
  if (shows_source) {
    source_->draw(status, {{area.corner.x + area.size.x, area.corner.y}, {shared_width - area.size.x, area.size.y}},
                  shared_width, commands);
  }
  {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const Pane pane("view", area, ImGuiWindowFlags_NoBackground | kNoScrolling);
    ImGui::PopStyleVar();
    handle_gestures(status, area, commands);
    draw_image_overlay(*status.runner, area);
  }
  draw_cards(status, shows_source, area, commands);
  if (shows_help_) draw_help(status, {{0, 0}, {units(whole.size.width), height}});
  draw_dialogs(status, commands);
  return commands;
}

void Panels::draw_cards(const Status& status, bool shows_source, const Area& view, Commands& commands) {
  const Annotations* annotations = source_->annotations();
  const CheckVerdict::State state =
      annotations != nullptr ? annotations->verdict.state : CheckVerdict::State::kUnchecked;
  const std::string problem = status.runner->source().problem();
  if (!shows_source || state != CheckVerdict::State::kCompileErrors) draw_problem(problem, view);
  if (!shows_source && problem.empty() && state == CheckVerdict::State::kFindings)
    draw_findings(*annotations, view, commands);
  if (failure_ && !failure_->draw(view)) failure_.reset();
  if (notice_seconds_left_ > 0) {
    draw_notice(notice_, view);
    notice_seconds_left_ -= ImGui::GetIO().DeltaTime;
  }
}

void Panels::draw_dialogs(const Status& status, Commands& commands) {
  dialog_->draw(status, commands);
  if (line_to_edit_ > 0 && !commands.empty() && commands.back().kind == Command::Kind::kSaveSource)
    commands.push_back({Command::Kind::kOpenEditor, commands.back().text, line_to_edit_});
}

KeyboardUse Panels::keyboard_use() const {
  if (dialog_->is_open()) return dialog_->awaits_focus() ? KeyboardUse::kTypingSoon : KeyboardUse::kTyping;
  // ImGui still wants text for a frame or two after Enter has ended the typing.
  return ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive() ? KeyboardUse::kTyping : KeyboardUse::kShortcuts;
}

std::optional<Command> Panels::press(const KeyPress& key, const Status& status) {
  if (dialog_->is_open()) {
    if (is_escape(key)) dialog_->close();
    if (is_enter(key) && !key.is_repeat) dialog_->confirm();
    return std::nullopt;
  }
  if (keyboard_use() != KeyboardUse::kShortcuts) return std::nullopt;
  const std::optional<Command> command = command_for(key, status.demos);
  return command && command->kind == Command::Kind::kEditSource ? source_->edit_command(status) : command;
}

bool Panels::execute(const Command& command, const Status& status) {
  using enum Command::Kind;
  switch (command.kind) {
    case kTogglePanels: shows_panels_ = !shows_panels_; break;
    case kToggleHelp: shows_help_ = !shows_help_; break;
    case kToggleSource:
      source_->set_open(!shows_panels_ || source_->width_within(shared_width_, status) == 0, status);
      shows_panels_ = true;
      break;
    case kAskOpen:
      files_.ask_to_open();
      dialog_ = &files_;
      break;
    case kAskSavePreset:
    case kAskSaveResult: ask_to_save(status.runner->info(), command.kind == kAskSaveResult); break;
    case kAskSaveSource:
      line_to_edit_ = std::get<double>(command.value);
      files_.ask_to_save({{".cu", kSaveSource}}, "my-kernel");
      dialog_ = &files_;
      break;
    case kAskDemo:
      search_.ask();
      dialog_ = &search_;
      break;
    case kDismiss:
      shows_help_ = false;
      notice_seconds_left_ = 0;
      failure_.reset();
      ImGui::SetWindowFocus(nullptr);  // which closes any open menu
      break;
    default: return false;
  }
  return true;
}

void Panels::ask_to_save(const DemoInfo& demo, bool suggests_result) {
  std::vector<FileDialog::Format> formats;
  for (const std::string& extension : demo.formats) {
    if (extension != ".json") formats.push_back({extension, Command::Kind::kSaveResult});
  }
  formats.insert(suggests_result ? formats.end() : formats.begin(), {".json", Command::Kind::kSavePreset});
  files_.ask_to_save(formats, demo.name);
  dialog_ = &files_;
}

void Panels::show(Notice notice) {
  if (notice.question) {
    dialog_->close();
    settings_.ask(*notice.question);
    dialog_ = &settings_;
    return;
  }
  if (notice.failure || notice.tone == Notice::Tone::kPass)
    failure_ = notice.failure ? std::make_unique<FailureView>(notice.failure) : nullptr;
  if (notice.failure) {
    notice_seconds_left_ = 0;
    return;
  }
  notice_seconds_left_ = notice.tone == Notice::Tone::kError ? kErrorSeconds : kNoticeSeconds;
  notice_ = std::move(notice);
}

}  // namespace kernelscope
