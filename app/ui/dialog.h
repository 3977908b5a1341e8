#pragma once

#include <array>
#include <string>

#include "app/ui/command.h"
#include "app/ui/status.h"

namespace kernelscope {

/// A question in the middle of the window, with one field to type into. It answers with Commands.
class Dialog {
 public:
  virtual ~Dialog() = default;
  Dialog(const Dialog&) = delete;
  Dialog& operator=(const Dialog&) = delete;

  void confirm() { is_confirmed_ = true; }
  void close() { is_open_ = false; }
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// Whether the field has yet to get the focus, so that typed text would not reach it.
  [[nodiscard]] bool awaits_focus() const { return frames_to_focus_ > 0; }

  void draw(const Status& status, Commands& commands);

 protected:
  /// `name` identifies its popup to ImGui.
  explicit Dialog(const char* name) : name_(name) {}

  /// The width of the contents. It is smaller in a narrow window.
  static float width();

  void open(const std::string& text);
  [[nodiscard]] std::string typed() const { return text_.data(); }
  void set_typed(const std::string& text);
  void draw_field(const char* hint);
  /// Draws the button that confirms, with the label `confirming`, and Cancel.
  void draw_buttons(const char* confirming);

  virtual void draw_contents(const Status& status, Commands& commands) = 0;
  /// Returns whether the question is answered. If not, the dialog stays open.
  virtual bool accept(const Status& status, Commands& commands) = 0;

 private:
  static constexpr std::size_t kMaxTextBytes = 4096;

  const char* name_;
  bool is_open_ = false;
  bool is_confirmed_ = false;
  int frames_to_focus_ = 0;
  std::array<char, kMaxTextBytes> text_{};
};

}  // namespace kernelscope
