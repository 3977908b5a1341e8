// A user's hands, and a window manager's, on one X window. The window gets real events, so GLFW and ImGui take part.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "app/gl/window.h"

namespace kernelscope {

class XUser {
 public:
  /// `turn` lets the window take its events and draw a frame. The X server must have no window manager.
  XUser(const Window& window, std::function<void()> turn);
  ~XUser();
  XUser(const XUser&) = delete;
  XUser& operator=(const XUser&) = delete;

  /// By X's name for the key.
  void press(const char* key, bool with_control = false);
  void drag(Position from, Position to, unsigned button = 1, bool with_shift = false);
  void resize(Size size);
  void minimise_and_restore();
  /// By the XDND protocol, as a file manager does.
  void drop(const std::filesystem::path& file);

 private:
  struct Connection;

  std::unique_ptr<Connection> x_;
};

}  // namespace kernelscope
