#pragma once

#include <memory>

#include "app/gl/render_target.h"

struct GLFWwindow;
struct ImGuiContext;

namespace kernelscope {

/// Dear ImGui's context, back ends, fonts and theme, at one scale. For another scale, make another.
class Gui {
 public:
  /// `window` is null when headless. `scale` is framebuffer pixels a design unit; `density` is Window's.
  Gui(GLFWwindow* window, float scale, float density);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  void begin(Size framebuffer);
  static void render(const Viewport& whole);

  [[nodiscard]] float scale() const { return scale_; }

 private:
  GLFWwindow* window_;
  float scale_;
  ImGuiContext* context_;
};

}  // namespace kernelscope
