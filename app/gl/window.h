#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/gl/context.h"
#include "app/gl/input_event.h"
#include "kernels/runtime/image.h"

struct GLFWwindow;

namespace kernelscope {

/// The one GLFW window.
class Window final : public GlContext {
 public:
  /// `size` is at a content scale of 1. It starts hidden. Throws Unavailable with no display.
  explicit Window(Size size);

  [[nodiscard]] std::optional<int> cuda_ordinal() const override;

  /// What has happened since the last call, in order. It waits a little while the window is minimised.
  std::vector<InputEvent> poll();
  void swap() const;

  [[nodiscard]] bool should_close() const;
  [[nodiscard]] bool is_minimised() const;
  [[nodiscard]] Size framebuffer_size() const;
  [[nodiscard]] float content_scale() const;
  /// What the constructor needs to make a window like this one.
  [[nodiscard]] Size size_at_scale_1() const;
  /// Framebuffer pixels for each unit that the window and the mouse are measured in. Under Wayland this and the
  /// content scale are 1 until the window has been drawn on a screen.
  [[nodiscard]] float pixel_density() const;
  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

  void show() const;
  void close() const;
  void set_title(const std::string& title) const;
  void set_clipboard(const std::string& text) const;
  static void set_vsync(bool on);
  void toggle_fullscreen();

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };
  struct Destroy {
    void operator()(GLFWwindow* window) const noexcept;
  };

  void listen();

  Library library_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
  std::vector<InputEvent> events_;
  int windowed_x_ = 0;
  int windowed_y_ = 0;
  Size windowed_size_;
};

}  // namespace kernelscope
