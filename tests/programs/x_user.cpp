#include "tests/programs/x_user.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#define GLFW_EXPOSE_NATIVE_X11
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <fmt/core.h>

#include <array>
#include <stdexcept>

namespace kernelscope {

struct XUser::Connection {
  std::unique_ptr<Display, decltype(&XCloseDisplay)> owner{XOpenDisplay(nullptr), XCloseDisplay};
  Display* display = owner.get();
  ::Window window = 0;
  ::Window source = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  std::function<void()> turn;
  Time time = 1000;

  Atom atom(const char* name) const { return XInternAtom(display, name, False); }

  void settle() const {
    XSync(display, False);
    XSync(glfwGetX11Display(), False);
    turn();
    XSync(glfwGetX11Display(), False);
  }

  void send(XEvent event) const { XSendEvent(display, window, False, 0, &event); }

  void key(int type, const char* name, unsigned state) {
    time += 1000;  // else GLFW takes it for a repeat
    send({.xkey = {.type = type,
                   .window = window,
                   .time = time,
                   .state = state,
                   .keycode = XKeysymToKeycode(display, XStringToKeysym(name))}});
  }

  void move(Position to) const { XWarpPointer(display, None, window, 0, 0, 0, 0, to.x, to.y); }

  void message(const char* type, long first, long second) const {
    send({.xclient = {.type = ClientMessage,
                      .window = window,
                      .message_type = atom(type),
                      .format = 32,
                      .data = {.l = {static_cast<long>(source), first, second}}}});
  }

  void set_state(long state) const {
    const std::array<long, 2> value{state, None};
    XChangeProperty(display, window, atom("WM_STATE"), atom("WM_STATE"), 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(value.data()), 2);
  }

  void focus() const { XSetInputFocus(display, window, RevertToParent, CurrentTime); }
};

XUser::XUser(const Window& window, std::function<void()> turn) : x_(std::make_unique<Connection>()) {
  x_->window = glfwGetX11Window(window.handle());
  x_->turn = std::move(turn);
  x_->focus();
  x_->settle();
}

XUser::~XUser() = default;

void XUser::press(const char* key, bool with_control) {
  for (const int type : {KeyPress, KeyRelease}) x_->key(type, key, with_control ? ControlMask : 0);
  x_->settle();
}

void XUser::drag(Position from, Position to, unsigned button, bool with_shift) {
  const auto set_button = [&](int type) {
    x_->send({.xbutton = {.type = type, .window = x_->window, .button = button}});
  };
  if (with_shift) x_->key(KeyPress, "Shift_L", 0);
  x_->move(from);
  set_button(ButtonPress);
  x_->settle();
  if (to.x != from.x || to.y != from.y) {
    x_->move(to);
    x_->settle();
  }
  set_button(ButtonRelease);
  if (with_shift) x_->key(KeyRelease, "Shift_L", ShiftMask);
  x_->settle();
}

void XUser::resize(Size size) {
  XResizeWindow(x_->display, x_->window, size.width, size.height);
  x_->settle();
}

void XUser::minimise_and_restore() {
  XUnmapWindow(x_->display, x_->window);
  x_->set_state(IconicState);
  x_->settle();
  XMapWindow(x_->display, x_->window);
  x_->set_state(NormalState);
  x_->focus();
  x_->settle();
}

void XUser::drop(const std::filesystem::path& file) {
  constexpr long kVersion5 = 5L << 24;
  XSetSelectionOwner(x_->display, x_->atom("XdndSelection"), x_->source, CurrentTime);
  x_->message("XdndEnter", kVersion5, static_cast<long>(x_->atom("text/uri-list")));
  x_->message("XdndDrop", 0, CurrentTime);
  x_->settle();
  XSync(x_->display, False);
  XEvent event{};
  if (XCheckTypedEvent(x_->display, SelectionRequest, &event) == False)
    throw std::runtime_error("the window did not ask for the dropped file");
  const XSelectionRequestEvent request = event.xselectionrequest;
  std::string uri = "file://";
  for (const unsigned char letter : file.string()) uri += letter == '/' ? "/" : fmt::format("%{:02X}", letter);
  XChangeProperty(x_->display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  x_->send({.xselection = {.type = SelectionNotify,
                           .requestor = request.requestor,
                           .selection = request.selection,
                           .target = request.target,
                           .property = request.property}});
  x_->settle();
  XSync(x_->display, True);  // its answers would pile up
}

}  // namespace kernelscope
