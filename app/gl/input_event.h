#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace kernelscope {

/// GLFW's codes. Letters are as the keyboard's layout prints them.
struct KeyPress {
  int key = 0;
  int modifiers = 0;
  bool is_repeat = false;
};

/// One thing that the user did to the window.
struct InputEvent {
  enum class Kind : std::uint8_t {
    kKeyDown,    // `code` is GLFW's name for the key's place, and `press` is what the key means
    kKeyUp,      // `code` as for kKeyDown
    kModifiers,  // `code` has GLFW's bit for each of Shift, Ctrl, Alt and Super that is now held
    kCharacter,  // `code` is the code point that the latest key typed
    kMove,       // to `x` and `y`, in the window's units
    kEnter,      // the mouse is over the window again, where it was last unless a kMove follows
    kLeave,
    kButtonDown,  // `code` is the button
    kButtonUp,
    kScroll,     // by `x` and `y` notches
    kDrop,       // of `path`
    kClipboard,  // a browser's clipboard holds `text`, and the keys that paste it follow
  };

  Kind kind = Kind::kMove;
  int code = 0;
  KeyPress press{};
  float x = 0;
  float y = 0;
  std::filesystem::path path{};
  std::string text{};
};

}  // namespace kernelscope
