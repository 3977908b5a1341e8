#pragma once

#include <array>
#include <limits>

#include "app/gl/input_event.h"
#include "app/gl/render_target.h"

struct GLFWwindow;
struct ImGuiContext;

namespace kernelscope {

/// Dear ImGui's context, back ends, fonts and theme.
class Gui {
 public:
  /// `window` is null when headless. `scale` is framebuffer pixels a design unit; `density` is Window's.
  Gui(GLFWwindow* window, float scale, float density);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  /// Between frames. What is open, scrolled to or being typed stays as it is.
  void set_scale(float scale, float density);
  /// For the next frame, as an InputQueue hands it out. ImGui gets no other input from the window.
  void take(const InputEvent& event);

  void begin(Size framebuffer);
  static void render(const Viewport& whole);

  [[nodiscard]] float scale() const { return scale_; }

 private:
  static constexpr std::array kNowhere{std::numeric_limits<float>::lowest(), std::numeric_limits<float>::lowest()};

  void pass_on_held_state() const;

  GLFWwindow* window_;
  float scale_;
  float density_;
  ImGuiContext* context_;
  std::array<float, 2> mouse_ = kNowhere;
  bool is_hovered_ = true;
  unsigned buttons_ = 0;  // a bit for each
  int modifiers_ = 0;
};

}  // namespace kernelscope
