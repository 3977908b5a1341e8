#include "app/ui/gui.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "app/ui/theme.h"

namespace kernelscope {
namespace {

void start_renderer() { ImGui_ImplOpenGL3_Init("#version 330 core"); }

}  // namespace

Gui::Gui(GLFWwindow* window, float scale, float density)
    : window_(window), scale_(scale), density_(density), context_(ImGui::CreateContext()) {
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // InputQueue has already spread the events over frames
#endif
  apply_theme(scale, density);
  if (window_ != nullptr) ImGui_ImplGlfw_InitForOpenGL(window_, /*install_callbacks=*/false);
  start_renderer();
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext(context_);
}

void Gui::set_scale(float scale, float density) {
  if (scale == scale_ && density == density_) return;
  scale_ = scale;
  density_ = density;
  apply_theme(scale, density);
#if IMGUI_VERSION_NUM < 19200
  // The fonts need a new texture, which the back end makes in its first frame.
  ImGui_ImplOpenGL3_Shutdown();
  start_renderer();
#endif
}

void Gui::take(const InputEvent& event) {
  using enum InputEvent::Kind;
  switch (event.kind) {
    case kKeyDown:
    case kKeyUp:
      if (event.press.is_repeat || event.code == GLFW_KEY_UNKNOWN) break;  // ImGui repeats a held key by itself
      ImGui_ImplGlfw_KeyCallback(window_, event.code, 0, event.kind == kKeyDown ? GLFW_PRESS : GLFW_RELEASE, 0);
      break;
    case kModifiers: modifiers_ = event.code; break;
    case kCharacter: ImGui_ImplGlfw_CharCallback(window_, event.code); break;
    case kMove:
      mouse_ = {event.x, event.y};
      is_hovered_ = true;
      break;
    case kEnter:
    case kLeave: is_hovered_ = event.kind == kEnter; break;
    case kButtonDown: buttons_ |= 1U << event.code; break;
    case kButtonUp: buttons_ &= ~(1U << event.code); break;
    case kScroll: ImGui_ImplGlfw_ScrollCallback(window_, event.x, event.y); break;
    case kDrop: break;
  }
}

/// The back end asks GLFW what is held right now, which may be ahead of the events that this frame is given.
void Gui::pass_on_held_state() const {
  ImGuiIO& io = ImGui::GetIO();
  // A drag goes on outside the window.
  const auto [x, y] = is_hovered_ || buttons_ != 0 ? mouse_ : kNowhere;
  const auto is_down = [this](int button) { return (buttons_ & (1U << button)) != 0; };
  const auto is_held = [this](int modifier) { return (modifiers_ & modifier) != 0; };
#if IMGUI_VERSION_NUM < 18700
  io.MousePos = {x, y};
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) io.MouseDown[button] = is_down(button);
  io.KeyShift = is_held(GLFW_MOD_SHIFT);
  io.KeyCtrl = is_held(GLFW_MOD_CONTROL);
  io.KeyAlt = is_held(GLFW_MOD_ALT);
  io.KeySuper = is_held(GLFW_MOD_SUPER);
#else
  io.AddMousePosEvent(x, y);
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) io.AddMouseButtonEvent(button, is_down(button));
  io.AddKeyEvent(ImGuiMod_Shift, is_held(GLFW_MOD_SHIFT));
  io.AddKeyEvent(ImGuiMod_Ctrl, is_held(GLFW_MOD_CONTROL));
  io.AddKeyEvent(ImGuiMod_Alt, is_held(GLFW_MOD_ALT));
  io.AddKeyEvent(ImGuiMod_Super, is_held(GLFW_MOD_SUPER));
#endif
}

void Gui::begin(Size framebuffer) {
  ImGui_ImplOpenGL3_NewFrame();
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
    pass_on_held_state();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(framebuffer.width), static_cast<float>(framebuffer.height)};
  }
  ImGui::NewFrame();
}

void Gui::render(const Viewport& whole) {
  ImGui::Render();
  whole.bind();
  KS_GL(ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()));
}

}  // namespace kernelscope
