#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/gl/context.h"
#include "app/gl/input_event.h"
#include "app/gl/render_target.h"

struct GLFWwindow;

namespace kernelscope {

/// Where the window's frames go and its input comes from: the desktop, or a browser.
class FrontEnd {
 public:
  FrontEnd() = default;
  virtual ~FrontEnd() = default;
  FrontEnd(const FrontEnd&) = delete;
  FrontEnd& operator=(const FrontEnd&) = delete;

  [[nodiscard]] virtual const GlContext& context() const = 0;
  /// Null unless it is a GLFW window.
  [[nodiscard]] virtual GLFWwindow* handle() const { return nullptr; }

  /// What has happened since the last call, in order. It waits a little while nobody can see a frame.
  virtual std::vector<InputEvent> poll() = 0;
  /// Where to draw the next frame.
  [[nodiscard]] virtual Viewport framebuffer() = 0;
  virtual void swap() = 0;

  [[nodiscard]] virtual bool should_close() const = 0;
  /// Whether nobody would see a frame just now.
  [[nodiscard]] virtual bool is_minimised() const = 0;
  [[nodiscard]] virtual float content_scale() const = 0;
  /// Framebuffer pixels for each unit that the mouse is measured in.
  [[nodiscard]] virtual float pixel_density() const = 0;
  /// Prepares for this program to be replaced by a fresh one. Returns the flags that give that one a window like this.
  [[nodiscard]] virtual std::vector<std::string> prepare_for_restart() const = 0;

  /// A front end is hidden until this is called.
  virtual void show() = 0;
  virtual void close() = 0;
  virtual void set_title(const std::string& title) = 0;
  virtual void set_clipboard(const std::string& text) = 0;
  virtual void set_vsync(bool on) = 0;
  virtual void toggle_fullscreen() = 0;
  /// Offers a file that has just been saved as a download, if the user may be at another computer.
  virtual void offer(const std::filesystem::path& /*file*/) {}
};

}  // namespace kernelscope
