#include "app/window/window_loop.h"

#include <fmt/core.h>

#include <utility>

#include "app/core/console.h"
#include "app/core/gpu_hang.h"
#include "app/demos/demo_table.h"
#include "app/io/image/picture_file.h"
#include "app/os/file.h"
#include "app/os/subprocess.h"
#include "app/window/command_line.h"
#include "app/window/editor.h"
#include "app/window/restart.h"

namespace kernelscope {
namespace {

/// What the names of a demo's screenshots and videos start with.
std::filesystem::path stem_for(const Runner& runner) {
  return std::filesystem::absolute("kernelscope-" + runner.info().name);
}

}  // namespace

WindowLoop::WindowLoop(const Options& options, FrontEnd& window)
    : options_(&options), window_(&window), session_(all_demos(), options, window.context()) {
  window_->show();
  window_->set_vsync(has_vsync_);
  static_cast<void>(own_program());  // looks up the program's path now, before a rebuild can replace the file
}

void WindowLoop::run() {
  std::optional<AtGpuHang> at_hang;
  if (!options_->frames) at_hang.emplace([this](const std::string& why) { restart_after_fault(why); });
  for (int frames = 0; !window_->should_close() && frames != options_->frames;) {
    if (turn() && options_->frames) ++frames;
  }
  attempt([&] { stop_recording(); });
}

bool WindowLoop::turn() {
  Timer clock(Device::cpu());
  clock.start();
  take_input();
  gui_.set_scale(scale(), window_->pixel_density());
  if (window_->is_minimised()) return false;
  draw_frame(frame_ms_ / 1000);
  clock.stop();
  frame_ms_ = clock.milliseconds();
  attempt([&] {
    if (session_.record(frame_ms_, viewer_.draw_milliseconds()) || is_title_stale_) update_title();
  });
  return true;
}

bool WindowLoop::has_shown_error() const { return last_error_ || !session_.runner().source().problem().empty(); }

float WindowLoop::scale() const { return options_->ui_scale.value_or(window_->content_scale()); }

void WindowLoop::take_input() {
  for (const Command& command : std::exchange(panel_commands_, {})) execute(command);
  input_.begin_frame(window_->poll());
  while (const std::optional<InputEvent> event = input_.next(panels_.keyboard_use())) {
    const bool is_key = event->kind == InputEvent::Kind::kKeyDown;
    if (!is_key || panels_.keyboard_use() == KeyboardUse::kTyping) gui_.take(*event);
    if (event->kind == InputEvent::Kind::kDrop) execute({Command::Kind::kOpen, event->path.string()});
    if (const auto command = is_key ? panels_.press(event->press, session_.status()) : std::nullopt) execute(*command);
    if (is_screenshot_pending_) break;  // it must not show what later keys do
  }
}

void WindowLoop::execute(const Command& command) {
  if (command.kind != Command::Kind::kMoveCursor) is_title_stale_ = true;
  attempt([&] {
    if (!panels_.execute(command, session_.status()) && !execute_window_command(command))
      show_notice(session_.execute(command));
  });
}

bool WindowLoop::execute_window_command(const Command& command) {
  using enum Command::Kind;
  switch (command.kind) {
    case kToggleVsync: window_->set_vsync(has_vsync_ = !has_vsync_); break;
    case kToggleFullscreen: window_->toggle_fullscreen(); break;
    case kScreenshot: is_screenshot_pending_ = true; break;
    case kToggleRecording: recording_ ? stop_recording() : start_recording(); break;
    case kOpenEditor: {
      const auto line = static_cast<int>(std::get<double>(command.value));
      open_in_editor(command.text, line);
      show_notice(Notice{
          .text = fmt::format("Editing {} at line {}", std::filesystem::path(command.text).filename().string(), line)});
      break;
    }
    case kQuit: window_->close(); break;
    case kCopyCommandLine:
      window_->set_clipboard(command_line_of(session_.runner()));
      show_notice(Notice{.text = "Copied: " + command_line_of(session_.runner())});
      break;
    default: return false;
  }
  return true;
}

void WindowLoop::draw_frame(double seconds) {
  const Viewport whole = window_->framebuffer();
  if (whole.size.area() == 0) return;
  const Viewport view = panels_.view_within(whole, gui_.scale(), session_.status());
  if (recording_ && recording_->view() != view.size) attempt([&] { stop_recording(); });
  attempt([&] { show_notice(session_.step(view.size, recording_ ? kFrameSeconds : seconds)); });
  clear_framebuffer(whole);
  attempt([&] { viewer_.draw(session_.runner(), view); });
  if (recording_) attempt([&] { record_frame(view); });
  gui_.begin(whole.size, seconds);
  Status status = session_.status();
  status.has_vsync = has_vsync_;
  status.is_recording = recording_ != nullptr;
  panel_commands_ = panels_.draw(status, whole, view);
  Gui::render(whole);
  if (const std::optional<std::string> copied = gui_.take_copied_text()) window_->set_clipboard(*copied);
  if (std::exchange(is_screenshot_pending_, false)) attempt([&] { save_screenshot(whole); });
  window_->swap();
}

void WindowLoop::save_screenshot(const Viewport& whole) {
  announce(create_numbered_file(stem_for(session_.runner()), ".png", encode_picture(whole.read(), ".png")));
}

void WindowLoop::announce(const std::filesystem::path& saved) {
  show_notice(Notice{.text = "Saved " + saved.string(), .saved = saved});
}

void WindowLoop::start_recording() {
  const Size view = panels_.view_within(window_->framebuffer(), gui_.scale(), session_.status()).size;
  recording_ = std::make_unique<ViewRecording>(stem_for(session_.runner()), view);
}

void WindowLoop::record_frame(const Viewport& view) {
  std::unique_ptr<ViewRecording> recording = std::move(recording_);  // so that a failure ends it
  recording->add(view);
  recording_ = std::move(recording);
}

void WindowLoop::stop_recording() {
  if (const auto recording = std::move(recording_)) announce(recording->finish());
}

void WindowLoop::restart_after_fault(const std::string& fault) {
  say(fault);
  try {
    stop_recording();
  } catch (const std::exception& error) {
    say(error.what());
  }
  restart_process(session_.runner(), *options_, *window_, fault);
}

void WindowLoop::update_title() {
  const Status status = session_.status();
  const Frame& frame = status.runner->frame();
  const std::string kernel = status.runner->info().has_two_kernels ? fmt::format(", {}", name_of(frame.kernel)) : "";
  window_->set_title(fmt::format("kernelscope - {} - {:.0f} FPS - {}, {}{}{}", status.runner->info().name,
                                 status.performance->means().frames_per_second(), frame.device.name(),
                                 name_of(status.route), kernel, status.is_paused ? " - paused" : ""));
  is_title_stale_ = false;
}

void WindowLoop::show_notice(const std::optional<Notice>& notice) {
  if (!notice) return;
  say(notice->text);
  panels_.show(*notice);
  if (!notice->saved.empty()) window_->offer(notice->saved);
}

void WindowLoop::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    if (dynamic_cast<const DeviceLost*>(&error) != nullptr && session_.waits_after_fault()) {
      if (options_->frames) throw;  // a script is waiting for the status
      if (dynamic_cast<const CaughtFault*>(&error) == nullptr) restart_after_fault(error.what());
      say(error.what());
      session_.hold(error.what());
      return;
    }
    const Notice notice{Notice::Tone::kError, error.what()};
    // An error that repeats in every frame is printed only once.
    if (std::exchange(last_message_, notice.text) != notice.text) say(notice.text);
    panels_.show(notice);
    last_error_ = std::current_exception();
  }
}

}  // namespace kernelscope
