#include "app/gl/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <span>
#include <utility>

#include "app/gl/interop.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr double kMinimisedWaitSeconds = 0.1;

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gives no reason";
}

/// GLFW names keys by their place on a US keyboard.
int key_in_layout(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  if (name == nullptr || std::isalpha(static_cast<unsigned char>(*name)) == 0) return key;
  return std::toupper(static_cast<unsigned char>(*name));
}

/// GLFW's own bits leave out a modifier's press under X11, and still hold it at its release.
int held_modifiers(GLFWwindow* window) {
  const auto bit = [window](int left, int right, int modifier) {
    return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS ? modifier : 0;
  };
  return bit(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT) |
         bit(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL) |
         bit(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT, GLFW_MOD_ALT) |
         bit(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER, GLFW_MOD_SUPER);
}

void add_event(GLFWwindow* window, InputEvent event) {
  static_cast<std::vector<InputEvent>*>(glfwGetWindowUserPointer(window))->push_back(std::move(event));
}

void add_key_event(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  using enum InputEvent::Kind;
  if (key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER) {
    if (action != GLFW_REPEAT) add_event(window, {kModifiers, held_modifiers(window)});
  } else if (action == GLFW_RELEASE) {
    add_event(window, {kKeyUp, key});
  } else {
    add_event(window, {kKeyDown, key, {key_in_layout(key, scancode), modifiers, action == GLFW_REPEAT}});
  }
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM
  // GLFW 3.4 tries Wayland first, whose library prints an error on a machine that has only X11.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_TRUE) return;
  throw Unavailable("no display (" + last_glfw_error() +
                    "); --serve shows the window in a browser, and --screenshot, --gallery and --autotest need none");
}

Window::Library::~Library() { glfwTerminate(); }

void Window::Destroy::operator()(GLFWwindow* window) const noexcept { glfwDestroyWindow(window); }

Window::Window(Size size) {
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug_mode() ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  for (const int unused : {GLFW_ALPHA_BITS, GLFW_DEPTH_BITS, GLFW_STENCIL_BITS}) glfwWindowHint(unused, 0);
  window_.reset(glfwCreateWindow(size.width, size.height, "kernelscope", nullptr, nullptr));
  if (!window_) throw Unavailable("cannot open a window with OpenGL 3.3: " + last_glfw_error());
  glfwMakeContextCurrent(handle());
  load_functions();
  listen();
}

void Window::listen() {
  using enum InputEvent::Kind;
  glfwSetWindowUserPointer(handle(), &events_);
  glfwSetKeyCallback(handle(), add_key_event);
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    add_event(window, {kCharacter, static_cast<int>(character)});
  });
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
    add_event(window, {.kind = kMove, .x = static_cast<float>(x), .y = static_cast<float>(y)});
  });
  glfwSetCursorEnterCallback(handle(), [](GLFWwindow* window, int has_entered) {
    add_event(window, {has_entered == GLFW_TRUE ? kEnter : kLeave});
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
    add_event(window, {action == GLFW_PRESS ? kButtonDown : kButtonUp, button});
  });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double x, double y) {
    add_event(window, {.kind = kScroll, .x = static_cast<float>(x), .y = static_cast<float>(y)});
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) add_event(window, {.kind = kDrop, .path = path});
  });
}

std::optional<int> Window::cuda_ordinal() const { return cuda_device_of_current_context(); }

std::vector<InputEvent> Window::poll() {
  if (is_minimised()) glfwWaitEventsTimeout(kMinimisedWaitSeconds);
  glfwPollEvents();
  return std::exchange(events_, {});
}

void Window::swap() { glfwSwapBuffers(handle()); }

bool Window::should_close() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

bool Window::is_minimised() const {
  return framebuffer_size().area() == 0 || glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE;
}

Size Window::framebuffer_size() const {
  Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return size;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

std::vector<std::string> Window::prepare_for_restart() const {
  const auto unscaled = [this](int pixels) {
    return std::max(static_cast<int>(static_cast<float>(pixels) / content_scale()), 1);
  };
  return {fmt::format("--size={}x{}", unscaled(framebuffer_size().width), unscaled(framebuffer_size().height))};
}

float Window::pixel_density() const {
  int width = 0;
  glfwGetWindowSize(handle(), &width, nullptr);
  // X11 measures in pixels. Elsewhere the ratio of the widths is the content scale, but for rounding at each resize.
  return framebuffer_size().width == width ? 1.0F : content_scale();
}

void Window::show() { glfwShowWindow(handle()); }
void Window::close() { glfwSetWindowShouldClose(handle(), GLFW_TRUE); }

void Window::set_title(const std::string& title) { glfwSetWindowTitle(handle(), title.c_str()); }

void Window::set_clipboard(const std::string& text) { glfwSetClipboardString(handle(), text.c_str()); }

void Window::set_vsync(bool on) { glfwSwapInterval(on ? 1 : 0); }

void Window::toggle_fullscreen() {
  if (glfwGetWindowMonitor(handle()) != nullptr) {
    glfwSetWindowMonitor(handle(), nullptr, windowed_x_, windowed_y_, windowed_size_.width, windowed_size_.height, 0);
    return;
  }
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) throw Unavailable("there is no monitor to fill");
  glfwGetWindowPos(handle(), &windowed_x_, &windowed_y_);
  glfwGetWindowSize(handle(), &windowed_size_.width, &windowed_size_.height);
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

}  // namespace kernelscope
