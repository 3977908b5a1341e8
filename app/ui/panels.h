#pragma once

#include <optional>

#include "app/gl/render_target.h"
#include "app/gl/window.h"
#include "app/ui/command.h"
#include "app/ui/file_dialog.h"
#include "app/ui/status.h"

namespace kernelscope {

struct Area;

/// Everything in the window around and over the demo's view. Needs a Gui.
class Panels {
 public:
  /// What the panels leave of `whole`, at the Gui's `scale`. In a window too small for them, they hide.
  [[nodiscard]] Viewport view_within(const Viewport& whole, float scale) const;

  /// Between Gui::begin and Gui::render.
  Commands draw(const Status& status, const Viewport& whole, const Viewport& view);

  /// What a key means now: nothing while the user is typing.
  std::optional<Command> press(const KeyPress& key, std::span<const DemoInfo> demos);
  /// Returns false for a command that is not the panels' own.
  bool execute(const Command& command, const DemoInfo& demo);
  void show(Notice notice);

 private:
  void draw_cards(const Status& status, const Area& view);

  bool shows_panels_ = true;
  bool shows_help_ = false;
  Notice notice_;
  float notice_seconds_left_ = 0;
  FileDialog dialog_;
};

}  // namespace kernelscope
