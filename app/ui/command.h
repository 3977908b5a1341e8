#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/core/frame.h"
#include "app/core/value.h"

namespace kernelscope {

/// Something that the user asks of the window, by key, button, gesture or drop.
struct Command {
  enum class Kind : std::uint8_t {
    // For the session.
    kSelectDemo,  // `text` names it
    kNextDemo,
    kPreviousDemo,
    kEdit,   // the parameter `text`, to `value`
    kReset,  // the parameter `text`
    kResetView,
    kPoint,
    kMoveCursor,
    kTogglePause,
    kStep,
    kRestart,
    kToggleKernel,
    kToggleDevice,
    kVerify,
    kOpen,        // the file or preset `text`
    kSavePreset,  // to `text`
    kSaveResult,  // to `text`, as --output would
    kSaveSource,  // to `text`, and opens that
    // For the window.
    kToggleVsync,
    kToggleFullscreen,
    kScreenshot,
    kToggleRecording,
    kCopyCommandLine,
    kOpenEditor,  // on the file `text`, at the line `value`
    kQuit,
    // For the panels.
    kTogglePanels,
    kToggleHelp,
    kToggleSource,
    kEditSource,
    kAskOpen,
    kAskSavePreset,
    kAskSaveResult,
    kAskDemo,
    kAskSaveSource,  // and then opens the editor, if `value` is a line
    kDismiss,
  };

  Kind kind = Kind::kDismiss;
  std::string text{};
  Value value{};
  Pointer pointer{};
  Cursor cursor{};
};

using Commands = std::vector<Command>;

}  // namespace kernelscope
