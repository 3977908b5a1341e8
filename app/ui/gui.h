#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>

#include "app/gl/input_event.h"
#include "app/gl/render_target.h"

struct GLFWwindow;
struct ImGuiContext;

namespace kernelscope {

/// Dear ImGui's context, back ends, fonts and theme.
class Gui {
 public:
  /// `window` is null where there is no GLFW window. `scale` is the number of framebuffer pixels in a design unit, and
  /// `density` is FrontEnd::pixel_density().
  Gui(GLFWwindow* window, float scale, float density);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  /// Call it between frames. What is open, scrolled to or being typed stays as it is.
  void set_scale(float scale, float density);
  /// Takes an event from the InputQueue for the next frame. ImGui gets no other input from the window.
  void take(const InputEvent& event);

  /// `seconds` have passed since the last frame.
  void begin(Size framebuffer, double seconds = 1.0 / 60);
  static void render(const Viewport& whole);
  /// What the user has copied from a text field since the last call. A GLFW window takes that by itself.
  std::optional<std::string> take_copied_text();

  [[nodiscard]] float scale() const { return scale_; }

 private:
  static constexpr std::array kNoMousePosition{std::numeric_limits<float>::lowest(),
                                               std::numeric_limits<float>::lowest()};

  void take_key(int key, bool is_down) const;
  void send_mouse_and_modifiers() const;

  GLFWwindow* window_;
  float scale_;
  float density_;
  ImGuiContext* context_;
  std::array<float, 2> mouse_ = kNoMousePosition;
  bool is_hovered_ = true;
  unsigned buttons_ = 0;  // a bit for each
  int modifiers_ = 0;
  bool has_input_;
  std::string clipboard_;
};

}  // namespace kernelscope
