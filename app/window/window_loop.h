// The window: its input, its frames, and what it does with an error.
#pragma once

#include <exception>
#include <functional>

#include "app/gl/front_end.h"
#include "app/gl/viewer.h"
#include "app/ui/gui.h"
#include "app/ui/panels.h"
#include "app/window/session.h"
#include "app/window/view_recording.h"

namespace kernelscope {

class WindowLoop {
 public:
  /// Both arguments must outlive it. The window is shown only once its demo has started, so that it does not appear
  /// briefly when the input file is bad.
  WindowLoop(const Options& options, FrontEnd& window);

  /// Until the user closes the window, or --frames have been drawn.
  void run();
  /// Takes the input and, unless the window is minimised, draws. Returns whether it drew.
  bool turn();

  /// With --frames this decides the exit status, so that a script learns of errors that were shown in the window.
  [[nodiscard]] bool has_shown_error() const;
  /// Null if there has been none.
  [[nodiscard]] std::exception_ptr last_error() const { return last_error_; }
  [[nodiscard]] bool has_waiting_input() const { return !input_.is_empty(); }
  [[nodiscard]] const Session& session() const { return session_; }

 private:
  [[nodiscard]] float scale() const;
  void take_input();
  void execute(const Command& command);
  bool execute_window_command(const Command& command);
  void draw_frame(double seconds);
  void save_screenshot(const Viewport& whole);
  void announce(const std::filesystem::path& saved);
  void start_recording();
  void record_frame(const Viewport& view);
  void stop_recording();
  [[noreturn]] void restart_after_fault(const std::string& fault);
  void update_title();
  void show_notice(const std::optional<Notice>& notice);
  /// Runs `action`. If it throws, the error is shown in the window, which keeps running.
  void attempt(const std::function<void()>& action);

  const Options* options_;
  FrontEnd* window_;
  Session session_;
  Viewer viewer_;
  Gui gui_{window_->handle(), scale(), window_->pixel_density()};
  InputQueue input_;
  Panels panels_;
  Commands panel_commands_;
  std::unique_ptr<ViewRecording> recording_;
  std::exception_ptr last_error_;
  std::string last_message_;
  double frame_ms_ = 0;
  bool has_vsync_ = true;
  bool is_screenshot_pending_ = false;
  bool is_title_stale_ = true;
};

}  // namespace kernelscope
