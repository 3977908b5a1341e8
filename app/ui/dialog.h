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
  /// What is typed now would not reach the field yet.
  [[nodiscard]] bool awaits_focus() const { return frames_to_focus_ > 0; }

  void draw(const Status& status, Commands& commands);

 protected:
  /// `name` is ImGui's for it.
  explicit Dialog(const char* name) : name_(name) {}

  /// Of the contents, which is less in a narrow window.
  static float width();

  void open(const std::string& text);
  [[nodiscard]] std::string typed() const { return text_.data(); }
  void set_typed(const std::string& text);
  void draw_field(const char* hint);
  /// The one that confirms, and Cancel.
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
