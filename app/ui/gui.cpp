#include "app/ui/gui.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

#include "app/ui/theme.h"

namespace kernelscope {
namespace {

void start_renderer() { ImGui_ImplOpenGL3_Init("#version 330 core"); }

/// The keys that ImGui's text fields use, for when there is no GLFW window to translate them.
constexpr auto kEditingKeys = std::to_array<std::pair<int, ImGuiKey>>({
    {GLFW_KEY_TAB, ImGuiKey_Tab},
    {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
    {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
    {GLFW_KEY_UP, ImGuiKey_UpArrow},
    {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
    {GLFW_KEY_HOME, ImGuiKey_Home},
    {GLFW_KEY_END, ImGuiKey_End},
    {GLFW_KEY_DELETE, ImGuiKey_Delete},
    {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
    {GLFW_KEY_ENTER, ImGuiKey_Enter},
    {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
    {GLFW_KEY_A, ImGuiKey_A},
    {GLFW_KEY_C, ImGuiKey_C},
    {GLFW_KEY_V, ImGuiKey_V},
    {GLFW_KEY_X, ImGuiKey_X},
    {GLFW_KEY_Y, ImGuiKey_Y},
    {GLFW_KEY_Z, ImGuiKey_Z},
});

void add_scroll(float x, float y) {
#if IMGUI_VERSION_NUM < 18700
  ImGui::GetIO().MouseWheelH += x;
  ImGui::GetIO().MouseWheel += y;
#else
  ImGui::GetIO().AddMouseWheelEvent(x, y);
#endif
}

}  // namespace

Gui::Gui(GLFWwindow* window, float scale, float density)
    : window_(window),
      scale_(scale),
      density_(density),
      context_(ImGui::CreateContext()),
      has_input_(window != nullptr) {
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // InputQueue has already spread the events over frames
#else
  for (const auto& [key, name] : kEditingKeys) ImGui::GetIO().KeyMap[name] = key;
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

void Gui::take_key(int key, bool is_down) const {
  if (window_ != nullptr) {
    ImGui_ImplGlfw_KeyCallback(window_, key, 0, is_down ? GLFW_PRESS : GLFW_RELEASE, 0);
    return;
  }
  const auto* found = std::ranges::find(kEditingKeys, key, &std::pair<int, ImGuiKey>::first);
  if (found == kEditingKeys.end()) return;
#if IMGUI_VERSION_NUM < 18700
  ImGui::GetIO().KeysDown[key] = is_down;
#else
  ImGui::GetIO().AddKeyEvent(found->second, is_down);
#endif
}

void Gui::take(const InputEvent& event) {
  using enum InputEvent::Kind;
  has_input_ = true;
  switch (event.kind) {
    case kKeyDown:
    case kKeyUp:
      if (event.press.is_repeat || event.code == GLFW_KEY_UNKNOWN) break;  // ImGui repeats a held key by itself
      take_key(event.code, event.kind == kKeyDown);
      break;
    case kModifiers: modifiers_ = event.code; break;
    case kCharacter: ImGui::GetIO().AddInputCharacter(event.code); break;
    case kMove:
      mouse_ = {event.x, event.y};
      is_hovered_ = true;
      break;
    case kEnter:
    case kLeave: is_hovered_ = event.kind == kEnter; break;
    case kButtonDown: buttons_ |= 1U << event.code; break;
    case kButtonUp: buttons_ &= ~(1U << event.code); break;
    case kScroll: add_scroll(event.x, event.y); break;
    case kClipboard:
      ImGui::SetClipboardText(event.text.c_str());
      take_copied_text();  // it need not go back to where it came from
      break;
    case kDrop: break;
  }
}

/// The back end asks GLFW what is held right now, which may be ahead of the events that this frame is given.
void Gui::send_mouse_and_modifiers() const {
  ImGuiIO& io = ImGui::GetIO();
  // A drag goes on outside the window.
  const auto [x, y] = is_hovered_ || buttons_ != 0 ? mouse_ : kNoMousePosition;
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

void Gui::begin(Size framebuffer, double seconds) {
  ImGui_ImplOpenGL3_NewFrame();
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
  } else {
    ImGui::GetIO().DisplaySize = {static_cast<float>(framebuffer.width), static_cast<float>(framebuffer.height)};
    ImGui::GetIO().DeltaTime = static_cast<float>(std::max(seconds, 1e-4));  // ImGui refuses 0
  }
  if (has_input_) send_mouse_and_modifiers();
  ImGui::NewFrame();
}

std::optional<std::string> Gui::take_copied_text() {
  const char* text = window_ == nullptr ? ImGui::GetClipboardText() : nullptr;
  if (text == nullptr || clipboard_ == text) return std::nullopt;
  return clipboard_ = text;
}

void Gui::render(const Viewport& whole) {
  ImGui::Render();
  whole.bind();
  KS_GL(ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()));
}

}  // namespace kernelscope
