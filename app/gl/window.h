#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/gl/front_end.h"

namespace kernelscope {

/// The one GLFW window.
class Window final : public GlContext, public FrontEnd {
 public:
  /// `size` is at a content scale of 1. Throws Unavailable with no display.
  explicit Window(Size size);

  [[nodiscard]] std::optional<int> cuda_ordinal() const override;
  [[nodiscard]] const GlContext& context() const override { return *this; }
  [[nodiscard]] GLFWwindow* handle() const override { return window_.get(); }

  std::vector<InputEvent> poll() override;
  [[nodiscard]] Viewport framebuffer() override { return {.size = framebuffer_size()}; }
  void swap() override;

  [[nodiscard]] bool should_close() const override;
  [[nodiscard]] bool is_minimised() const override;
  /// Under Wayland this and the pixel density are 1 until the window has been drawn on a screen.
  [[nodiscard]] float content_scale() const override;
  [[nodiscard]] float pixel_density() const override;
  [[nodiscard]] std::vector<std::string> prepare_for_restart() const override;

  void show() override;
  void close() override;
  void set_title(const std::string& title) override;
  void set_clipboard(const std::string& text) override;
  void set_vsync(bool on) override;
  void toggle_fullscreen() override;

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
  [[nodiscard]] Size framebuffer_size() const;

  Library library_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
  std::vector<InputEvent> events_;
  int windowed_x_ = 0;
  int windowed_y_ = 0;
  Size windowed_size_;
};

}  // namespace kernelscope
